//! A course's files, and a server that runs it.

use std::{fs, net::TcpStream};

use serde_json::Value;

use crate::program::{Folder, Running, eventually, request};

pub const COURSE: &str = "name = 'CS 1'\nroster = 'class.csv'\nseats = 2\ntick_ms = 20000\ngames = 1\n\
    games_per_hour = 7200\nseeding = 'ladder'\ntests = 'secret.txt'\n[rules]\nmax_ticks = 30\n\
    [submissions]\nfolder = 'handins'\nrivals = ['random']\n";
pub const CLASS: &str = "ID,name,team\n007,Student 1,Adders\n008,Student 2,Adders\n009,Student 3,Boas\n010,Student 4,Cobras\n011,Student 5,\n";
pub const SECRET: &str =
    "test: a corner\nexpect: survive 2\n. . . . .\n. . . . .\n. . . . .\n. . . . .\n. . > > A\n";

pub struct Server {
    pub process: Running,
    pub address: String,
    pub secret: String,
}

pub fn course(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("course.toml", &format!("{COURSE}{more}"));
    folder.write("class.csv", CLASS);
    folder.write("secret.txt", SECRET);
    fs::create_dir(folder.join("handins")).unwrap();
    folder
}

pub fn token(folder: &Folder, name: &str) -> String {
    let tokens = folder.json("export tokens --format json");
    let row = tokens.as_array().unwrap().iter().find(|row| row["name"] == name).unwrap();
    row["token"].as_str().unwrap().into()
}

impl Server {
    pub fn start(folder: &Folder, command: &str) -> Self {
        Self::with_flags(folder, &format!("{command} course.toml"))
    }

    pub fn with_flags(folder: &Folder, line: &str) -> Self {
        let process = folder.start(&format!("{line} --port 0"));
        let console = process.after("Console:    http://");
        let (address, secret) = console.split_once("/host#").unwrap();
        Self { address: address.into(), secret: secret.into(), process }
    }

    pub fn send(&self, line: &str, bearer: &str, body: &str) -> (u16, String) {
        let headers =
            [&format!("Authorization: Bearer {bearer}"), "Content-Type: application/json"];
        let reply = request(TcpStream::connect(&self.address).unwrap(), line, &headers, body);
        (reply.status, reply.text())
    }

    pub fn get(&self, path: &str, bearer: &str) -> Value {
        serde_json::from_str(&self.send(&format!("GET {path}"), bearer, "").1).unwrap()
    }

    pub fn hand_in(&self, token: &str, source: &str) -> (u16, String) {
        self.send("POST /api/me/submissions?filename=bot.py", token, source)
    }

    pub fn verdict(&self, token: &str) -> Value {
        eventually(|| {
            let newest = self.get("/api/me/submissions", token)["submissions"][0].clone();
            (newest["status"] == "accepted" || newest["status"] == "rejected").then_some(newest)
        })
    }
}
