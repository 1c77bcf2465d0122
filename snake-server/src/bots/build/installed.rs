//! Finds each language's compiler or interpreter on this computer.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use super::language::{CustomLanguage, Tools};
use crate::bots::command_line::{find_program, split};

pub(super) struct BuiltIn {
    pub name: &'static str,
    pub extensions: &'static [&'static str],
    /// Takes the memory limit in MB.
    pub find: fn(u32) -> Result<Tools, String>,
}

pub(super) const JAVA: &str = "Java";

pub(super) const BUILT_IN: [BuiltIn; 5] = [
    BuiltIn { name: "Python", extensions: &["py"], find: python },
    BuiltIn { name: JAVA, extensions: &["java"], find: java },
    BuiltIn { name: "JavaScript", extensions: &["js", "mjs", "cjs"], find: node },
    BuiltIn { name: "C++", extensions: &["cpp", "cc", "cxx"], find: |_| c("c++", "-std=gnu++17") },
    BuiltIn { name: "C", extensions: &["c"], find: |_| c("cc", "-std=gnu17") },
];

/// The system's programs and libraries. `/usr` is not taken whole: a host may work in `/usr/src`.
pub(super) fn system_paths() -> Vec<PathBuf> {
    let folders = ["bin", "lib", "lib32", "lib64", "libexec", "include"];
    let under = |root| folders.map(|folder| Path::new(root).join(folder));
    let others = ["/etc/ld.so.cache", "/etc/localtime", "/usr/share/zoneinfo", "/usr/share/locale"];
    ["/", "/usr", "/usr/local"].into_iter().flat_map(under).chain(others.map(Into::into)).collect()
}

/// Prints the version with the packages that bots most often import, and then where Python lives.
const DESCRIBE_PYTHON: &str = r"
import sys, importlib.util
found = ' and '.join(filter(importlib.util.find_spec, ['numpy', 'snakefest']))
version = sys.version.split()[0] + (found and ', with ' + found)
print(version, sys.executable, sys.prefix, sys.base_prefix, *sys.path, sep='\n')";

/// The interpreter of the virtual environment into which pip installed this program, if it did.
/// That one has the package `snakefest`, whether or not the environment has been activated.
fn own_virtual_environment() -> Option<PathBuf> {
    let program = env::current_exe().ok()?;
    let python = program.with_file_name(format!("python{}", env::consts::EXE_SUFFIX));
    (program.parent()?.with_file_name("pyvenv.cfg").is_file() && python.is_file()).then_some(python)
}

/// `python3` may be a script that starts the real one, so the interpreter is asked where it lives.
fn python(_: u32) -> Result<Tools, String> {
    let ask = |name: &str| output_of(name, &["-I", "-c", DESCRIBE_PYTHON]);
    let answer = match own_virtual_environment() {
        Some(python) => ask(&python.to_string_lossy())?,
        None => ask("python3").or_else(|error| ask("python").map_err(|_| error))?,
    };
    let [version, program, prefix, base, modules @ ..] = &answer.lines().collect::<Vec<_>>()[..]
    else {
        return Err(format!("python3 gave an unexpected answer: {answer:?}"));
    };
    let mut readable = vec![program.into(), Path::new(prefix).join("pyvenv.cfg")];
    readable.extend([prefix, base].map(|prefix| Path::new(prefix).join("lib")));
    readable.extend(modules.iter().map(PathBuf::from));
    Ok(Tools {
        version: version.to_string(),
        build: words(program, "-I -m py_compile {main}"),
        run: words(program, "-B {main}"),
        readable,
    })
}

fn java(memory_mb: u32) -> Result<Tools, String> {
    let settings = output_of("java", &["-XshowSettings:properties", "-version"])?;
    let setting = |name: &str| {
        let value = settings.lines().find_map(|line| line.trim().strip_prefix(name));
        value.ok_or_else(|| format!("java does not say its {name}"))
    };
    let home = Path::new(setting("java.home = ")?);
    let tool = |name| find_program(&home.join("bin").join(name).to_string_lossy());
    let javac = tool("javac").map_err(|_| "java has no javac beside it: install a JDK")?;
    // The JVM needs about half of the memory for itself.
    let heap = memory_mb / 2;
    let flags = format!("-Xmx{heap}m -XX:+UseSerialGC -XX:-UsePerfData -XX:ActiveProcessorCount=1");
    let for_javac = format!("-J{} -J-XX:TieredStopAtLevel=1", flags.replace(' ', " -J"));
    // Linux distributions move its configuration to /etc.
    let in_etc = fs::read_dir("/etc").into_iter().flatten().flatten();
    let configuration = in_etc.filter(|it| it.file_name().as_encoded_bytes().starts_with(b"java"));
    Ok(Tools {
        version: setting("java.version = ")?.into(),
        // An annotation processor would be the author's code, running inside the compiler.
        build: words(
            &javac.to_string_lossy(),
            &format!("{for_javac} -proc:none -encoding UTF-8 -d {{out}} {{sources}}"),
        ),
        run: words(&tool("java")?.to_string_lossy(), &format!("{flags} -cp {{out}} {{class}}")),
        readable: configuration.map(|it| it.path()).chain([home.into()]).collect(),
    })
}

fn node(memory_mb: u32) -> Result<Tools, String> {
    let answer = output_of("node", &["-p", r"process.versions.node + '\n' + process.execPath"])?;
    let mut lines = answer.lines();
    let (Some(version), Some(program)) = (lines.next(), lines.next()) else {
        return Err(format!("node gave an unexpected answer: {answer:?}"));
    };
    let shared = ["/usr/share/nodejs", "/etc/ssl/openssl.cnf"].map(PathBuf::from);
    Ok(Tools {
        version: version.into(),
        build: words(program, "--check {main}"),
        run: words(program, &format!("--max-old-space-size={} {{main}}", memory_mb / 2)),
        readable: [installation_of(Path::new(program)), shared.into()].concat(),
    })
}

fn c(compiler: &str, standard: &str) -> Result<Tools, String> {
    let program = find_program(compiler)?;
    let bot = format!("{{out}}/bot{}", env::consts::EXE_SUFFIX);
    Ok(Tools {
        version: output_of(compiler, &["-dumpversion"])?.trim().into(),
        build: words(
            &program.to_string_lossy(),
            &format!("{standard} -O2 -pthread -o {bot} {{sources}} -lm"),
        ),
        run: vec![bot],
        readable: installation_of(&program),
    })
}

pub(super) fn custom(language: &CustomLanguage) -> Result<Tools, String> {
    let mut readable = language.read.clone();
    if let Some(missing) = readable.iter().find(|path| !path.exists()) {
        return Err(format!("there is no {}", missing.display()));
    }
    let mut command = |line: &str| {
        let mut words = split(line)?;
        // Anything else is a program that the build makes.
        if !words[0].starts_with("./") && !words[0].starts_with('{') {
            let program = find_program(&words[0])?;
            words[0] = program.to_string_lossy().into();
            readable.push(program);
        }
        Ok::<_, String>(words)
    };
    let build = language.build.as_deref().map(&mut command).transpose()?.unwrap_or_default();
    let run = command(&language.run)?;
    Ok(Tools { version: String::new(), build, run, readable })
}

/// A program, and the libraries and headers that were installed with it.
fn installation_of(program: &Path) -> Vec<PathBuf> {
    let real = fs::canonicalize(program).unwrap_or_else(|_| program.into());
    let prefix = real.ancestors().nth(2).unwrap_or(&real);
    ["lib", "libexec", "include"]
        .map(|it| prefix.join(it))
        .into_iter()
        .chain([real.clone()])
        .collect()
}

fn words(program: &str, arguments: &str) -> Vec<String> {
    [program].into_iter().chain(arguments.split(' ')).map(String::from).collect()
}

/// What a program prints, on either stream.
fn output_of(program: &str, arguments: &[&str]) -> Result<String, String> {
    let output = Command::new(find_program(program)?).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("{program} cannot be run: {error}"))?;
    let text = if output.stdout.is_empty() { &output.stderr } else { &output.stdout };
    let text = String::from_utf8_lossy(text);
    if output.status.success() {
        Ok(text.into())
    } else {
        Err(format!("{program} failed: {}", text.trim()))
    }
}
