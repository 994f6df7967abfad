//! How programs were started, and what is installed under a name.

use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::{env, fs, slice};

use controlfreak_core::Result;
use controlfreak_core::backend::{Installed, Launch, Process, Programs, WindowFacts};
use windows::Wdk::System::Threading::{NtQueryInformationProcess, ProcessCommandLineInformation};
use windows::Win32::Foundation::{HANDLE, HLOCAL, PROPERTYKEY, UNICODE_STRING, WIN32_ERROR};
use windows::Win32::Storage::Packaging::Appx::{GetApplicationUserModelId, GetPackageFamilyName};
use windows::Win32::System::Registry::{
    HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE, RRF_RT_REG_SZ, RegGetValueW,
};
use windows::Win32::UI::Shell::CommandLineToArgvW;
use windows::Win32::UI::Shell::PropertiesSystem::{IPropertyStore, SHGetPropertyStoreForWindow};
use windows::core::{GUID, HSTRING, Owned, PWSTR};

use crate::process::{creation_time, executable_path, open};
use crate::sys::{self, size_of_u32};
use crate::window::Window;

const APP_PATHS: &str = r"Software\Microsoft\Windows\CurrentVersion\App Paths";
/// `PKEY_AppUserModel_ID`.
const APP_USER_MODEL_ID: PROPERTYKEY =
    PROPERTYKEY { fmtid: GUID::from_u128(0x9f4c_2855_9f79_4b39_a8d0_e1d4_2de1_d5f3), pid: 5 };

pub(crate) struct WindowsPrograms;

impl Programs for WindowsPrograms {
    fn launch(&self, process: &Process) -> Launch {
        let Some(opened) = process.id.and_then(open) else { return Launch::default() };
        // Another creation time means that the id has passed to a later process.
        if creation_time(raw(&opened)) != process.started {
            return Launch::default();
        }
        Launch {
            executable: executable_path(raw(&opened)).and_then(|path| fs::canonicalize(path).ok()),
            arguments: command_line(&opened).and_then(|line| arguments(&line)),
            // Windows keeps the current folder only in the process's own memory.
            directory: None,
            package_names: packaged_id(&opened).map(|id| package_names(&id)).unwrap_or_default(),
        }
    }

    /// Only a Unix shell's script counts as the name of what it starts.
    fn parent_launch(&self, _: &Process) -> Option<Launch> {
        None
    }

    fn parent(&self, process: &Process) -> Option<Process> {
        let id = crate::parent::parent_id(process.id?)?;
        let started = creation_time(raw(&open(id)?))?;
        // A younger process has only taken over the id of a parent that has ended.
        let parent =
            Process { id: Some(id), started: Some(started), name: None, ..process.clone() };
        (started <= process.started?).then_some(parent)
    }

    fn claimed_names(&self, window: &WindowFacts) -> Result<Vec<String>> {
        const MOST_OWNERS: usize = 16;
        let family = std::iter::successors(Some(Window::from(window.handle)), |it| it.owner());
        Ok(family.take(MOST_OWNERS).filter_map(claimed_id).collect())
    }

    fn installed(&self, name: &str) -> Vec<Installed> {
        let files = [name.to_owned(), format!("{name}.exe")];
        let mut paths: Vec<_> = files.iter().map(PathBuf::from).collect();
        if !name.contains(['/', '\\']) {
            let folders: Vec<_> =
                env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
            paths =
                files.iter().flat_map(|file| folders.iter().map(move |it| it.join(file))).collect();
            paths.extend(files.iter().filter_map(|file| registered_path(file)));
        }
        let found = paths.into_iter().filter_map(|path| fs::canonicalize(path).ok());
        let found = found.filter(|path| path.is_file()).chain(package_folder(name));
        found.map(|path| Installed { path, commands: Vec::new() }).collect()
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        fs::canonicalize(path).ok()
    }
}

fn raw(process: &OwnedHandle) -> HANDLE {
    HANDLE(process.as_raw_handle())
}

/// The kernel copies it out, so this takes no right to read the process's memory.
fn command_line(process: &OwnedHandle) -> Option<HSTRING> {
    /// A string's header, followed by room for the longest command line.
    type Answer = [UNICODE_STRING; 1 + (1 << 16) / size_of::<UNICODE_STRING>()];

    let (class, size, mut written) = (ProcessCommandLineInformation, size_of_u32::<Answer>(), 0);
    let mut answer =
        vec![UNICODE_STRING::default(); size_of::<Answer>() / size_of::<UNICODE_STRING>()];
    // SAFETY: writes at most `size` bytes, and one integer.
    let status = unsafe {
        NtQueryInformationProcess(
            raw(process),
            class,
            answer.as_mut_ptr().cast(),
            size,
            &raw mut written,
        )
    };
    let UNICODE_STRING { Length: bytes, Buffer: text, .. } = answer[0];
    (status.is_ok() && !text.is_null()).then(|| {
        // SAFETY: after a success, `text` points to that many bytes in `answer`.
        HSTRING::from_wide(unsafe { slice::from_raw_parts(text.0, usize::from(bytes / 2)) })
    })
}

fn arguments(command_line: &HSTRING) -> Option<Vec<String>> {
    let mut count = 0;
    // SAFETY: the result is null, or one block of `count` null-terminated strings that we free.
    unsafe {
        let words = std::ptr::NonNull::new(CommandLineToArgvW(command_line, &raw mut count))?;
        let _block = Owned::new(HLOCAL(words.as_ptr().cast()));
        let words = slice::from_raw_parts(words.as_ptr(), count.try_into().ok()?);
        Some(words.iter().skip(1).map(|word| String::from_utf16_lossy(word.as_wide())).collect())
    }
}

/// The AppUserModelID that Windows gave the process, if it runs from a package.
fn packaged_id(process: &OwnedHandle) -> Option<String> {
    let read = |query: unsafe fn(HANDLE, *mut u32, Option<PWSTR>) -> WIN32_ERROR| {
        let (mut text, mut length) = ([0; 256], 256);
        // SAFETY: both queries write at most `length` units.
        let status =
            unsafe { query(raw(process), &raw mut length, Some(PWSTR(text.as_mut_ptr()))) };
        status.is_ok().then(|| sys::text(&text))
    };
    // Wine has no packages and aborts in the second query, so it must not be asked first.
    let family = read(GetPackageFamilyName)?;
    Some(read(GetApplicationUserModelId).unwrap_or(family))
}

/// An id such as `Name_publisher!App`, its package family, and its package's name.
fn package_names(id: &str) -> Vec<String> {
    let before = |separator| id.split(separator).next().unwrap_or(id).to_owned();
    vec![id.to_owned(), before('!'), before('_')]
}

/// The folder that Windows keeps for each package that the user has, which is named by its family.
fn package_folder(name: &str) -> Option<PathBuf> {
    let family = name.split('!').next()?;
    let packages = fs::read_dir(Path::new(&env::var_os("LOCALAPPDATA")?).join("Packages")).ok()?;
    let is_named = |entry: &fs::DirEntry| {
        let names = package_names(&entry.file_name().to_string_lossy());
        names.iter().any(|name| name.eq_ignore_ascii_case(family))
    };
    packages.flatten().find(is_named).map(|entry| entry.path())
}

/// The AppUserModelID that a window has given itself.
fn claimed_id(window: Window) -> Option<String> {
    // SAFETY: the handle is validated, and the key outlives the call.
    let id = unsafe {
        let store: IPropertyStore = SHGetPropertyStoreForWindow(window.hwnd()).ok()?;
        store.GetValue(&APP_USER_MODEL_ID).ok()?
    };
    Some(id.to_string()).filter(|id| !id.is_empty())
}

/// Where an installer has said that `file` is, so that Start and Run find it.
fn registered_path(file: &str) -> Option<PathBuf> {
    let key = HSTRING::from(format!(r"{APP_PATHS}\{file}"));
    [HKEY_CURRENT_USER, HKEY_LOCAL_MACHINE].into_iter().find_map(|root| {
        let (mut path, mut bytes) = ([0; 1024], size_of_u32::<[u16; 1024]>());
        let (buffer, length) = (Some(path.as_mut_ptr().cast()), Some(&raw mut bytes));
        // SAFETY: writes at most `bytes` bytes.
        unsafe { RegGetValueW(root, &key, None, RRF_RT_REG_SZ, None, buffer, length) }
            .is_ok()
            .then(|| sys::text(&path).trim_matches('"').into())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_line_is_split_as_its_program_splits_it() {
        let line = HSTRING::from(r#""C:\Program Files\java.exe" -jar "C:\My Tools\vault.jar""#);
        assert_eq!(arguments(&line).unwrap(), ["-jar", r"C:\My Tools\vault.jar"]);
    }

    #[test]
    fn a_package_is_known_by_its_id_its_family_and_its_name() {
        let names = package_names("Microsoft.Paint_8wekyb3d8bbwe!App");
        assert_eq!(names[1..], ["Microsoft.Paint_8wekyb3d8bbwe", "Microsoft.Paint"]);
    }

    #[test]
    fn a_program_on_the_path_is_found_without_its_extension() {
        let found = WindowsPrograms.installed("CMD");
        assert!(found[0].path.to_string_lossy().to_lowercase().ends_with(r"\cmd.exe"));
    }
}
