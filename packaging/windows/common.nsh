; What the installer and the uninstaller share. They show pages and copy files; each decision comes
; from a temporary copy of controlfreak.exe (see crates/controlfreak-setup/src/installer).

Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
ManifestSupportedOS Win10
AutoCloseWindow true
ShowInstDetails nevershow
AllowSkipFiles off
Name "ControlFreak"
BrandingText "ControlFreak ${VERSION}"

!define MUI_ICON "controlfreak.ico"
!define MUI_UNICON "controlfreak.ico"
!define MUI_CUSTOMFUNCTION_ABORT Cancelled
!include MUI2.nsh

!define SETTINGS_ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\ControlFreak"
!define HELPER "$PLUGINSDIR\controlfreak.exe"
!define PLAN "$PLUGINSDIR\plan.ini"
!define MESSAGE "$PLUGINSDIR\message.txt"

; Inno Setup's exit codes, and ours for a client that failed.
!define REFUSED 1
!define CANCELLED 2
!define FAILED 4
!define BLOCKED 7
!define CLIENT_FAILED 10

!define NO_ANSWER "none"

Var Code    ; The helper's last exit code, or NO_ANSWER if it did not run.
Var Message ; The start of its last message, or the script's own.
Var Quiet   ; 1 if message boxes are suppressed.
Var Details ; The text box of the current page.

!macro VersionInformation DESCRIPTION
  !searchparse "${VERSION}-" "" RELEASE "-"
  VIProductVersion "${RELEASE}.0"
  VIAddVersionKey ProductName "ControlFreak"
  VIAddVersionKey ProductVersion "${VERSION}"
  VIAddVersionKey FileVersion "${VERSION}"
  VIAddVersionKey FileDescription "${DESCRIPTION}"
  VIAddVersionKey LegalCopyright "Released under the MIT License"
!macroend

; Applies ACTION to each file that is installed beside the executable. The first marks the folder as
; ours, should the rest fail.
!macro EachDocument ACTION
  !insertmacro ${ACTION} "controlfreak.cdx.json"
  !insertmacro ${ACTION} "README.md"
  !insertmacro ${ACTION} "LICENSE.txt"
  !insertmacro ${ACTION} "THIRD-PARTY-LICENSES.txt"
!macroend

!macro Ask STEP
  Push `${STEP}`
  Call Ask
!macroend

; Ends with the exit code CODE, after showing $Message unless that is suppressed.
!macro Stop CODE
  ${If} $Quiet != 1
    MessageBox MB_OK|MB_ICONSTOP "$Message"
  ${EndIf}
  SetErrorLevel ${CODE}
  Quit
!macroend

; Like Stop, for a failure that the helper has not logged yet.
!macro Fail CODE TEXT
  !insertmacro Ask `log "${TEXT}"`
  StrCpy $Message "${TEXT}"
  !insertmacro Stop ${CODE}
!macroend

!macro NextButton TEXT
  SendMessage $mui.Button.Next ${WM_SETTEXT} 0 "STR:${TEXT}"
!macroend

; The functions need the variables that the first page declares, so they come in as a macro.
!macro SharedFunctions

Function Ask
  Pop $0
  Delete "${MESSAGE}"
  StrCpy $1 $CMDLINE
  System::Call 'kernel32::SetEnvironmentVariable(t "CONTROLFREAK_INSTALLER_COMMAND_LINE", t r1)'
  nsExec::Exec '"${HELPER}" installer --directory "$INSTDIR" $0'
  Pop $Code
  StrCpy $Message ""
  ${IfNot} ${FileExists} "${MESSAGE}"
    StrCpy $Code ${NO_ANSWER}
    Return
  ${EndIf}
  FileOpen $0 "${MESSAGE}" r
  ${Do}
    FileReadUTF16LE $0 $1
    StrCpy $Message "$Message$1"
  ${LoopUntil} $1 == ""
  FileClose $0
  ClearErrors
FunctionEnd

; Follows the helper's reading of the command line or, if it has not run, finds the two switches
; that an unattended run cannot do without.
Function SetMode
  ${If} ${FileExists} "${PLAN}"
    ReadINIStr $0 "${PLAN}" plan silent
    ReadINIStr $Quiet "${PLAN}" plan quiet
  ${Else}
    !insertmacro HasSwitch "/VERYSILENT" $0
    !insertmacro HasSwitch "/SUPPRESSMSGBOXES" $Quiet
  ${EndIf}
  ${If} $0 == 1
    SetSilent silent
  ${EndIf}
FunctionEnd

; Fills the text box line by line, since a whole message can outgrow a variable.
Function ShowMessage
  ${IfNot} ${FileExists} "${MESSAGE}"
    ${NSD_SetText} $Details "$Message"
    Return
  ${EndIf}
  ${NSD_SetText} $Details ""
  FileOpen $0 "${MESSAGE}" r
  ${Do}
    FileReadUTF16LE $0 $1
    SendMessage $Details ${EM_REPLACESEL} 0 "STR:$1"
  ${LoopUntil} $1 == ""
  FileClose $0
  SendMessage $Details ${EM_SETSEL} 0 0
  SendMessage $Details ${EM_SCROLLCARET} 0 0
FunctionEnd

Function MessagePage
  nsDialogs::Create 1018
  Pop $0
  nsDialogs::CreateControl EDIT \
    ${DEFAULT_STYLES}|${WS_TABSTOP}|${WS_VSCROLL}|${ES_MULTILINE}|${ES_READONLY}|${ES_AUTOVSCROLL} \
    ${WS_EX_CLIENTEDGE} 0 0 100% 100% ""
  Pop $Details
  Call ShowMessage
  nsDialogs::Show
FunctionEnd

; Appears only while something is in the way.
Function BlockedPage
  !insertmacro Ask check
  ${If} $Code == ${BLOCKED}
    !insertmacro MUI_HEADER_TEXT "Setup cannot go on yet" "Setup ends no program. Clear the way, then try again."
    !insertmacro NextButton "&Try Again"
    Call MessagePage
  ${EndIf}
FunctionEnd

Function LeaveBlockedPage
  !insertmacro Ask check
  ${If} $Code == ${BLOCKED}
    Call ShowMessage
    Abort
  ${EndIf}
FunctionEnd

; The same check for a run without pages, and for a server that started after the page.
Function StopIfBlocked
  !insertmacro Ask check
  ${If} $Code == ${BLOCKED}
    !insertmacro Stop ${BLOCKED}
  ${EndIf}
FunctionEnd

Function FinalPage
  !insertmacro NextButton "&Finish"
  EnableWindow $mui.Button.Back 0
  EnableWindow $mui.Button.Cancel 0
  Call MessagePage
FunctionEnd

Function Cancelled
  SetErrorLevel ${CANCELLED}
FunctionEnd

!macroend

!include FileFunc.nsh

!macro HasSwitch SWITCH RESULT
  ClearErrors
  ${GetOptions} $CMDLINE "${SWITCH}" ${RESULT}
  StrCpy ${RESULT} 0
  ${IfNotThen} ${Errors} ${|} StrCpy ${RESULT} 1 ${|}
!macroend
