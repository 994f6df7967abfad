; unins000.exe, built by installer.nsi.
;
; An NSIS uninstaller hands over to a copy of itself and returns at once, so no script could wait
; for it or read its exit code. This is therefore an ordinary NSIS program, and its own uninstaller
; has the one job of deleting it afterwards.

!include common.nsh

OutFile "${OUTPUT}"
Caption "ControlFreak Uninstall"
SilentUnInstall silent
!insertmacro VersionInformation "ControlFreak Uninstaller"

!define SWEEPER "$TEMP\ControlFreak-uninstall.exe"
!define ENTRIES_STAY "Client entries were left as they are. Remove those named controlfreak by hand."

Var RemoveEntries

Page custom ConfirmPage
Page custom BlockedPage LeaveBlockedPage
!define MUI_PAGE_HEADER_TEXT "Uninstalling"
!define MUI_PAGE_HEADER_SUBTEXT "Please wait while ControlFreak is removed."
!insertmacro MUI_PAGE_INSTFILES
Page custom FinishPage
UninstPage instfiles
!insertmacro MUI_LANGUAGE English
!insertmacro SharedFunctions

Function .onInit
  StrCpy $INSTDIR $EXEDIR
  InitPluginsDir
  System::Call 'kernel32::CopyFile(t "$INSTDIR\controlfreak.exe", t "${HELPER}", i 0)'
  !insertmacro Ask begin
  Call SetMode
  ${If} $Code == ${REFUSED}
    !insertmacro Stop ${REFUSED}
  ${EndIf}
  ReadINIStr $RemoveEntries "${PLAN}" plan remove_config
FunctionEnd

Function ConfirmPage
  !insertmacro MUI_HEADER_TEXT "Uninstall ControlFreak" "Remove ControlFreak from this computer."
  !insertmacro NextButton "&Uninstall"
  nsDialogs::Create 1018
  Pop $0
  ${NSD_CreateLabel} 0 0 100% 30u "ControlFreak will be removed from:$\r$\n$INSTDIR"
  Pop $0
  ${NSD_CreateCheckbox} 0 40u 100% 12u "Also &remove the MCP client entries that Setup wrote"
  Pop $0
  ${NSD_SetState} $0 $RemoveEntries
  ${NSD_OnClick} $0 RememberChoice
  ${NSD_CreateLabel} 12u 55u -12u 20u "Entries that you changed, other servers and backups stay."
  Pop $0
  nsDialogs::Show
FunctionEnd

Function RememberChoice
  Pop $0
  ${NSD_GetState} $0 $RemoveEntries
FunctionEnd

Function FinishPage
  !insertmacro MUI_HEADER_TEXT "ControlFreak is uninstalled" "This is what became of its client entries."
  Call FinalPage
FunctionEnd

Function LogWithoutHelper
  ${GetOptions} $CMDLINE "/LOG=" $0
  ${If} $0 != ""
    FileOpen $0 $0 a
    FileSeek $0 0 END
    FileWrite $0 "$Message$\r$\n"
    FileClose $0
  ${EndIf}
FunctionEnd

!macro Uninstall NAME
  Delete "$INSTDIR\${NAME}"
!macroend

Section
  Call StopIfBlocked
  ClearErrors
  !insertmacro Uninstall controlfreak.exe
  ${If} ${Errors}
    !insertmacro Fail ${BLOCKED} "$INSTDIR\controlfreak.exe could not be deleted. Close the MCP clients that use it."
  ${EndIf}
  !insertmacro EachDocument Uninstall
  !insertmacro Uninstall setup-results.txt
  ; A copy of the folder must not take the entry of the original.
  ReadRegStr $0 HKCU "${SETTINGS_ENTRY}" InstallLocation
  ${IfNot} ${FileExists} "$0\controlfreak.exe"
    DeleteRegKey HKCU "${SETTINGS_ENTRY}"
  ${EndIf}

  ${If} $RemoveEntries == 1
    !insertmacro Ask clean-up
  ${Else}
    !insertmacro Ask 'log "${ENTRIES_STAY}"'
  ${EndIf}
  ${If} $Code == ${NO_ANSWER}
    StrCpy $Message "controlfreak.exe was missing or did not run. ${ENTRIES_STAY}"
    Call LogWithoutHelper
  ${EndIf}
SectionEnd

Function .onInstSuccess
  ; A folder cannot be removed while it is a process's working folder.
  SetOutPath $TEMP
  WriteUninstaller "${SWEEPER}"
  Exec '"${SWEEPER}" _?=$INSTDIR'
FunctionEnd

Section Uninstall
  ${For} $0 1 300
    ; ControlFreak has been installed again meanwhile.
    ${IfThen} ${FileExists} "$INSTDIR\controlfreak.exe" ${|} Return ${|}
    Delete "$INSTDIR\unins000.exe"
    ${IfNotThen} ${FileExists} "$INSTDIR\unins000.exe" ${|} ${Break} ${|}
    Sleep 100
  ${Next}
  RMDir "$INSTDIR"
SectionEnd
