//! Each client's entry.

use std::error::Error;

use controlfreak_setup::{Client, Environment, NativeGuards, Registration, Report, Setup};

use super::finding::{Finding, Status};

/// A finding for each file of each client that this user has.
pub(super) fn examine() -> Result<Vec<Finding>, Box<dyn Error>> {
    let (environment, executable) = (&Environment::current(), std::env::current_exe()?);
    let setup = Setup { environment, guards: &NativeGuards, executable, dry_run: true };
    let found = Client::ALL.into_iter().filter(|&client| environment.has(client));
    let mut findings: Vec<_> =
        found.flat_map(|client| setup.inspect(client)).map(to_finding).collect();
    if findings.is_empty() {
        let detail = "None was found. Install an MCP client, then run `controlfreak setup`.";
        findings.push(Finding::new(Status::Warning, "Clients", detail));
    }
    Ok(findings)
}

fn to_finding(Report { client, file, result, .. }: Report<Registration>) -> Finding {
    let remedy = format!("Run `controlfreak setup --clients {}`.", client.id());
    let (status, state) = match result {
        Ok(Registration::Current) => (Status::Ok, "starts this executable".into()),
        Ok(Registration::Custom) => (Status::Ok, "has an entry of your own design".into()),
        Ok(Registration::Missing) => (Status::Warning, format!("has no entry. {remedy}")),
        Ok(Registration::Incomplete) => {
            (Status::Warning, format!("has an entry with missing or outdated settings. {remedy}"))
        }
        Ok(Registration::Disabled) => {
            (Status::Warning, "has the entry switched off. Switch it on in the client.".into())
        }
        Ok(Registration::Elsewhere(program)) if program.is_absolute() && !program.exists() => {
            (Status::Failed, format!("starts a program that does not exist. {remedy}"))
        }
        Ok(Registration::Elsewhere(_)) => {
            (Status::Warning, format!("may start another copy of ControlFreak. {remedy}"))
        }
        Err(fault) => (Status::Failed, format!("cannot be used: {fault}.")),
    };
    let file = file.map_or("Its file".into(), |file| file.display().to_string());
    Finding::new(status, client.to_string(), format!("{file} {state}"))
}
