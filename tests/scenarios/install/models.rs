//! `controlfreak setup --ocr`, against a web server of the test's own.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::{fs, thread};

use super::user::{Ran, User};
use crate::prelude::*;

scenarios!(both: only_intact_models_are_kept);

/// Serves the models: as they are under `/good`, and spoilt in one way under each other folder.
fn serve() -> String {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a port");
    let url = format!("http://{}", listener.local_addr().expect("an address"));
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
            let path: Vec<_> = request[0].split([' ', '/']).collect();
            let (folder, name) = (path[2], path[3]);
            let mut body = fs::read(paths::ocr_models().join(name)).expect("a model");
            let head = match folder {
                "moved" => format!("302 Found\r\nLocation: /good/{name}\r\nContent-Length: 0"),
                "missing" => "404 Not Found".into(),
                "endless" => "200 OK".into(),
                _ => format!("200 OK\r\nContent-Length: {}", body.len()),
            };
            match folder {
                "altered" => body[1000] ^= 1,
                "cut" => body.truncate(1000),
                "moved" | "missing" => body.clear(),
                _ => {}
            }
            _ = write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n");
            while stream.write_all(&body).is_ok() && folder == "endless" {}
        }
    });
    url
}

fn only_intact_models_are_kept(desktop: &Desktop) {
    let (user, url) = (User::new(desktop), serve());
    let fetch = |folder: &str| {
        let mirror = format!("{url}/{folder}/");
        let mut command = user.controlfreak(&["setup", "--ocr", "--ocr-mirror", &mirror]);
        Ran::of(command.env("NO_PROXY", "*").env("no_proxy", "*"))
    };
    let ran = fetch("missing").with(1, "404");
    let folder = ran.said.lines().find_map(|line| line.split_once("), in ")).expect("a folder").1;
    let folder = user.local(folder);
    fetch("cut").with(1, "could not download it");
    fetch("altered").with(1, "SHA-256 is not the published one");
    fetch("endless").with(1, "SHA-256 is not the published one");
    assert!(!folder.exists());

    fetch("moved").with(0, "downloaded and verified");
    fetch("missing").with(0, "already there");
    let files: Vec<_> = fs::read_dir(&folder).expect("the folder").flatten().collect();
    assert_eq!(files.len(), 2);
    fs::write(files[0].path(), "damaged").expect("a model");
    fetch("good").with(0, "downloaded and verified").with(0, "already there");
    for file in files {
        let published = fs::read(paths::ocr_models().join(file.file_name())).expect("a model");
        assert!(fs::read(file.path()).is_ok_and(|fetched| fetched == published));
    }
}
