; makensis -DVERSION=1.2.3 -DPAYLOAD=<folder of files> -DOUTPUT=<file> -DCOMPRESS=auto|off installer.nsi

!if ${COMPRESS} == "off"
  SetCompress off
!else
  SetCompressor /SOLID lzma
!endif

!include common.nsh
!include WinVer.nsh

!tempfile UNINSTALLER
!system 'makensis -V2 -WX -DVERSION=${VERSION} "-DOUTPUT=${UNINSTALLER}" uninstaller.nsi' = 0

OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\ControlFreak"
!insertmacro VersionInformation "ControlFreak Setup"

!define OLDEST_WINDOWS_BUILD 19041

!define MUI_PAGE_CUSTOMFUNCTION_PRE SkipIfUpgrade
!define MUI_DIRECTORYPAGE_TEXT_TOP "ControlFreak lets an AI agent see and drive your desktop.$\r$\n$\r$\n\
  Setup installs it for you alone, and needs no administrator rights."
!insertmacro MUI_PAGE_DIRECTORY
Page custom ClientsPage
Page custom BlockedPage LeaveBlockedPage
!insertmacro MUI_PAGE_INSTFILES
Page custom FinishPage
!insertmacro MUI_LANGUAGE English
!insertmacro SharedFunctions

Function .onInit
  ; Checked here because an older Windows might not load the helper.
  ${IfNot} ${AtLeastBuild} ${OLDEST_WINDOWS_BUILD}
    Call SetMode
    StrCpy $Message "ControlFreak needs Windows 10 version 2004 (build ${OLDEST_WINDOWS_BUILD}) or newer."
    !insertmacro Stop ${REFUSED}
  ${EndIf}

  InitPluginsDir
  File "/oname=${HELPER}" "${PAYLOAD}/controlfreak.exe"
  ReadRegStr $1 HKCU "${SETTINGS_ENTRY}" DisplayVersion
  ReadRegStr $2 HKCU "${SETTINGS_ENTRY}" InstallLocation
  ${If} $2 == ""
    !insertmacro Ask begin
  ${Else}
    !insertmacro Ask 'begin "$1" "$2"'
  ${EndIf}
  Call SetMode
  ${If} $Code == ${NO_ANSWER}
    StrCpy $Message "Windows did not let Setup run controlfreak.exe. Smart App Control or an \
      antivirus program may have blocked it, since it is not signed."
  ${EndIf}
  ${If} $Code != 0
    !insertmacro Stop ${REFUSED}
  ${EndIf}
  ReadINIStr $INSTDIR "${PLAN}" plan directory
FunctionEnd

Function SkipIfUpgrade
  ReadINIStr $0 "${PLAN}" plan upgrade
  ${IfThen} $0 == 1 ${|} Abort ${|}
FunctionEnd

; The plan has a section for each client, numbered from 0. This runs a block for each, with the
; number in $R0 and the client's name in $R1.
!macro EachClient
  ${For} $R0 0 99
    ReadINIStr $R1 "${PLAN}" $R0 id
    ${IfThen} $R1 == "" ${|} ${Break} ${|}
!macroend

Function ClientsPage
  !insertmacro MUI_HEADER_TEXT "Choose MCP Clients" "Choose the clients that may use ControlFreak."
  !insertmacro NextButton "&Install"
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateLabel} 0 0 100% 26u "Setup adds ControlFreak to the settings of each client that you \
    select, keeps everything else in them, and saves a backup first. It installs no client."
  Pop $0
  !insertmacro EachClient
    IntOp $1 $R0 / 4
    IntOp $1 $1 * 50
    IntOp $2 $R0 % 4
    IntOp $2 $2 * 17
    IntOp $2 $2 + 34
    ReadINIStr $3 "${PLAN}" $R0 label
    ${NSD_CreateCheckbox} "$1%" "$2u" 50% 12u "$3"
    Pop $0
    ReadINIStr $3 "${PLAN}" $R0 checked
    ${NSD_SetState} $0 $3
    nsDialogs::SetUserData $0 $R0
    ${NSD_OnClick} $0 RememberClient
  ${Next}
  nsDialogs::Show
FunctionEnd

Function RememberClient
  Pop $0
  ${NSD_GetState} $0 $1
  nsDialogs::GetUserData $0
  Pop $2
  WriteINIStr "${PLAN}" $2 checked $1
FunctionEnd

Function FinishPage
  ${If} $Code == 0
    !insertmacro MUI_HEADER_TEXT "ControlFreak is installed" "These results are also in setup-results.txt."
  ${Else}
    !insertmacro MUI_HEADER_TEXT "ControlFreak is installed, but a client is not set up" \
      "These results are also in setup-results.txt."
  ${EndIf}
  Call FinalPage
FunctionEnd

!macro Install NAME
  File "/oname=$INSTDIR\${NAME}" "${PAYLOAD}/${NAME}"
!macroend

Function StopIfUnwritten
  ${If} ${Errors}
    !insertmacro Fail ${FAILED} "Setup could not write to $INSTDIR. Check its permissions and free space."
  ${EndIf}
FunctionEnd

; NSIS gives up by itself when a disk fills halfway through a file.
Function .onInstFailed
  SetErrorLevel ${FAILED}
FunctionEnd

Section
  Call StopIfBlocked
  SetOverwrite try
  ClearErrors
  CreateDirectory "$INSTDIR"
  !insertmacro EachDocument Install
  Call StopIfUnwritten
  !insertmacro Install controlfreak.exe
  File "/oname=$INSTDIR\unins000.exe" "${UNINSTALLER}"
  Call StopIfUnwritten

  WriteRegStr HKCU "${SETTINGS_ENTRY}" DisplayName "ControlFreak"
  WriteRegStr HKCU "${SETTINGS_ENTRY}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${SETTINGS_ENTRY}" DisplayIcon "$INSTDIR\controlfreak.exe"
  WriteRegStr HKCU "${SETTINGS_ENTRY}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${SETTINGS_ENTRY}" UninstallString '"$INSTDIR\unins000.exe"'
  WriteRegStr HKCU "${SETTINGS_ENTRY}" QuietUninstallString '"$INSTDIR\unins000.exe" /VERYSILENT /SUPPRESSMSGBOXES'
  WriteRegDWORD HKCU "${SETTINGS_ENTRY}" NoModify 1
  WriteRegDWORD HKCU "${SETTINGS_ENTRY}" NoRepair 1
  SectionGetSize 0 $0
  WriteRegDWORD HKCU "${SETTINGS_ENTRY}" EstimatedSize $0
  ${If} ${Errors}
    !insertmacro Fail ${FAILED} "Setup could not add ControlFreak to the list of installed applications."
  ${EndIf}

  StrCpy $R2 ""
  !insertmacro EachClient
    ReadINIStr $0 "${PLAN}" $R0 checked
    ${IfThen} $0 == 1 ${|} StrCpy $R2 "$R2 $R1" ${|}
  ${Next}
  !insertmacro Ask "configure$R2"
  ${If} $Code == ${NO_ANSWER}
    StrCpy $Message "The clients could not be set up. Run: $INSTDIR\controlfreak.exe setup"
  ${EndIf}
  ${If} $Code != 0
    SetErrorLevel ${CLIENT_FAILED}
  ${EndIf}
SectionEnd

!delfile "${UNINSTALLER}"
