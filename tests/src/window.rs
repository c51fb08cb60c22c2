//! The real window on a display of its own, driven through tauri-driver.

use std::{
    io::{BufRead, BufReader},
    net::TcpListener,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use fantoccini::{Client, ClientBuilder, Locator, elements::Element, wd::TimeoutConfiguration};
use hyper_util::client::legacy::connect::HttpConnector;
use serde_json::{Value, json};

use crate::{Home, binary, built};

/// Only ever reached by a test that has failed.
const PATIENCE: Duration = Duration::from_secs(400);

/// Asked to end when it is dropped, so that it ends its own children too.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _may_have_ended = Command::new("kill").arg(self.0.id().to_string()).status();
        let _ended = self.0.wait();
    }
}

pub struct Window {
    pub page: Client,
    display: String,
    driver: Process,
    _screen: Process,
}

/// Waits until `ready` gives something.
pub async fn until<T>(what: &str, mut ready: impl AsyncFnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(value) = ready().await {
            return value;
        }
        assert!(began.elapsed() < PATIENCE, "gave up waiting for {what}");
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// `name` is a `data-testid`, and may go on as CSS: `turn[data-state=live]`.
fn css(name: &str) -> String {
    let (id, rest) = name.split_at(name.find(['[', ' ', ':']).unwrap_or(name.len()));
    format!("[data-testid={id}]{rest}")
}

impl Window {
    pub async fn open(home: &Home) -> Self {
        Self::open_with(home, &[]).await
    }

    pub async fn open_with(home: &Home, variables: &[(&str, &str)]) -> Self {
        Self::launch(home, &binary("conclave-desktop"), variables).await
    }

    pub async fn open_program(home: &Home, program: &std::path::Path) -> Self {
        Self::launch(home, program, &[]).await
    }

    async fn launch(home: &Home, program: &std::path::Path, variables: &[(&str, &str)]) -> Self {
        let mut screen = Command::new("Xvfb");
        screen.args(["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]);
        let mut screen =
            Process(screen.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb"));
        let mut printed = BufReader::new(screen.0.stdout.as_mut().unwrap()).lines();
        let display = format!(":{}", printed.next().unwrap().unwrap());

        let [port, native] = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|free| free.local_addr().unwrap().port().to_string());
        let mut driver = home.program("tauri-driver");
        driver.args(["--port", &port, "--native-port", &native]);
        driver.env("DISPLAY", &display).env("GDK_BACKEND", "x11").envs(variables.iter().copied());
        for folder in ["XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"] {
            driver.env(folder, home.path("desktop"));
        }
        // A test can stand in for a program that the window starts, such as the browser.
        let path = std::env::var("PATH").unwrap();
        driver
            .env("PATH", format!("{}:{path}", home.path("bin").display()))
            .env("NO_AT_BRIDGE", "1")
            .env("GSETTINGS_BACKEND", "memory")
            .env("DBUS_SESSION_BUS_ADDRESS", "disabled:");
        driver.stdout(Stdio::null()).stderr(Stdio::null());
        let driver = Process(driver.spawn().expect("tauri-driver"));

        let options = ("tauri:options".to_owned(), json!({ "application": program }));
        let mut builder = ClientBuilder::new(HttpConnector::new());
        builder.capabilities([options].into_iter().collect());
        let address = format!("http://127.0.0.1:{port}");
        let page = until("the window", async || builder.connect(&address).await.ok()).await;
        Self { page, display, driver, _screen: screen }
    }

    /// The process under which the window's own are started.
    pub fn driver_id(&self) -> u32 {
        self.driver.0.id()
    }

    pub async fn quit(self) {
        self.page.clone().close().await.unwrap();
    }

    /// Waits until the window has closed by itself.
    pub async fn ended(self) {
        until("the end", async || self.page.current_url().await.err()).await;
    }

    pub async fn all(&self, name: &str) -> Vec<Element> {
        self.page.find_all(Locator::Css(&css(name))).await.unwrap()
    }

    pub async fn find(&self, name: &str) -> Element {
        until(name, async || {
            // In this order, since what is awaited can come together with an error.
            let errors = self.all("error").await;
            let found = self.all(name).await.into_iter().next();
            if let (None, Some(error)) = (&found, errors.first()) {
                let said = error.text().await.ok()?;
                panic!("while waiting for {name}, the window says: {said}");
            }
            found
        })
        .await
    }

    pub async fn text(&self, name: &str) -> String {
        // The element can be replaced between finding it and reading it.
        until(name, async || self.find(name).await.prop("textContent").await.ok().flatten()).await
    }

    pub async fn click(&self, name: &str) {
        until(name, async || {
            let element = self.find(name).await;
            // WebDriver scrolls only one of two nested lists.
            let scroll = "arguments[0].scrollIntoView({block: 'center'})";
            self.page.execute(scroll, vec![json!(element)]).await.ok()?;
            element.click().await.ok()
        })
        .await;
    }

    pub async fn fill(&self, name: &str, text: &str) {
        let field = self.find(name).await;
        field.clear().await.unwrap();
        // WebDriver's code for the Return key.
        field.send_keys(&text.replace('\n', "\u{e006}")).await.unwrap();
    }

    /// Begins the encounter in the form, with "Ask me first" turned off.
    pub async fn begin_unasked(&self) {
        if self.all("ask-first:is(details[open] *)").await.is_empty() {
            self.click("more-options").await;
        }
        self.click("ask-first").await;
        self.find("ask-first:not(:checked)").await;
        self.click("begin").await;
    }

    /// Waits until an encounter offers its case, and skips any questions that come first.
    pub async fn skip_to_the_case(&self) {
        self.find("skip-all , [data-testid=draft-text]").await;
        if !self.all("skip-all").await.is_empty() {
            self.click("skip-all").await;
        }
        self.find("draft-text").await;
    }

    fn xdotool(&self, args: &[&str]) -> Option<String> {
        let mut xdotool = Command::new("xdotool");
        let output = xdotool.args(args).env("DISPLAY", &self.display).output().expect("xdotool");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    /// The X window that holds the page and the menu bar.
    async fn frame(&self) -> String {
        let shown = || self.xdotool(&["search", "--onlyvisible", "--name", "Conclave$"]);
        until("the window's frame", async || shown()).await
    }

    /// Presses keys as the keyboard would, so the native menu sees them too. They are xdotool's
    /// names, separated by spaces: `Tab Tab Return`, `ctrl+comma`. This does not wait for their effect.
    pub async fn press(&self, keys: &str) {
        self.keyboard(&[vec!["key"], keys.split(' ').collect()].concat()).await;
    }

    /// Types into whatever has the focus.
    pub async fn type_text(&self, text: &str) {
        self.keyboard(&["type", "--", text]).await;
    }

    async fn keyboard(&self, args: &[&str]) {
        let frame = self.frame().await;
        self.xdotool(&[&["windowfocus", "--sync", &frame], args].concat()).expect("the keyboard");
    }

    /// Moves and clicks the mouse with xdotool's commands, at places on the screen.
    pub fn pointer(&self, commands: &[&str]) {
        self.xdotool(commands).expect("the pointer");
    }

    /// Of a JavaScript expression.
    pub async fn value(&self, expression: &str) -> Value {
        self.page.execute(&format!("return {expression}"), Vec::new()).await.unwrap()
    }

    /// Calls one of the window's commands, to set up what no screen is needed for.
    pub async fn invoke(&self, command: &str, arguments: Value) -> Value {
        let script = "const [command, given, done] = arguments;
            __TAURI_INTERNALS__.invoke(command, given).then(done, (refused) => done({ refused }))";
        let reply = self.page.execute_async(script, vec![json!(command), arguments]).await.unwrap();
        assert!(reply["refused"].is_null(), "{command}: {reply}");
        reply
    }

    /// Waits until what has changed is laid out and drawn.
    pub async fn painted(&self) {
        let frames = "requestAnimationFrame(() => requestAnimationFrame(() => arguments[0]()))";
        self.page.execute_async(frames, Vec::new()).await.unwrap();
    }

    /// Exports the session on show, as "markdown", "html", "json" or "folder".
    pub async fn export(&self, form: &str, path: &std::path::Path) {
        self.click("export").await;
        self.click(&format!("export-{form}")).await;
        self.save_as(path).await;
    }

    pub async fn save_as(&self, path: &std::path::Path) {
        self.answer_dialog("^Export", path).await;
        self.shows("Saved to").await;
    }

    /// Waits until the words are on the page.
    pub async fn shows(&self, words: &str) {
        self.holds(&format!("document.body.textContent.includes('{words}')")).await;
    }

    /// Waits until a JavaScript expression is true.
    pub async fn holds(&self, expression: &str) {
        let script = format!("return Boolean({expression})");
        until(expression, async || {
            (self.page.execute(&script, Vec::new()).await.unwrap() == true).then_some(())
        })
        .await;
    }

    pub async fn resize(&self, width: u32, height: u32) {
        let (frame, size) = (self.frame().await, [width, height].map(|side| side.to_string()));
        self.xdotool(&["windowmove", &frame, "0", "0", "windowsize", &frame, &size[0], &size[1]]);
        self.holds(&format!("innerWidth === {width}")).await;
        self.painted().await;
    }

    /// Shows the page as "light" or "dark", whatever the settings say. Gives the theme that it had.
    pub async fn theme(&self, name: &str) -> String {
        let script = "const root = document.documentElement.dataset, was = root.theme;
            root.theme = arguments[0]; return was";
        self.page.execute(script, vec![json!(name)]).await.unwrap().as_str().unwrap().to_owned()
    }

    /// Fails with every violation that axe-core finds in what is on show, in either theme.
    pub async fn axe(&self) {
        if self.value("'axe' in window").await == false {
            let path =
                concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");
            let source = std::fs::read_to_string(path).expect("axe-core. Run npm ci in ui");
            self.page.execute(&source, Vec::new()).await.unwrap();
            let patient = TimeoutConfiguration::new(Some(PATIENCE), None, None);
            self.page.update_timeouts(patient).await.unwrap();
        }
        let audit = "const done = arguments[0];
            axe.run({ preload: false, resultTypes: ['violations'] }).then(
                ({ violations }) => done(violations.flatMap(({ id, nodes }) =>
                    nodes.map((node) => `${id}: ${node.html}\\n${node.failureSummary}`))),
                (error) => done([String(error)]))";
        for theme in ["light", "dark"] {
            let was = self.theme(theme).await;
            let found = self.page.execute_async(audit, Vec::new()).await.unwrap();
            let found: Vec<String> = serde_json::from_value(found).unwrap();
            assert!(found.is_empty(), "axe, in the {theme} theme:\n{}", found.join("\n\n"));
            self.theme(&was).await;
        }
    }

    /// Types a path into the system's file dialog, which is outside WebDriver's reach.
    pub async fn answer_dialog(&self, title: &str, path: &std::path::Path) {
        let shown = || self.xdotool(&["search", "--onlyvisible", "--name", title]);
        let dialog = until(title, async || shown()).await;
        let in_dialog =
            |args: &[&str]| self.xdotool(&[&["windowfocus", "--sync", &dialog], args].concat());
        until("the dialog to close", async || {
            // No folder can be chosen while the dialog shows recent files.
            in_dialog(&["key", "alt+Home"]);
            tokio::time::sleep(Duration::from_millis(300)).await;
            in_dialog(&["key", "ctrl+l", "ctrl+a", "type", path.to_str().unwrap()]);
            for _ in 0..3 {
                tokio::time::sleep(Duration::from_millis(700)).await;
                if shown().is_none() {
                    return Some(());
                }
                self.xdotool(&["key", "Return"]);
            }
            None
        })
        .await;
    }

    /// Presses a key in the system's dialog of that title, and waits until it has closed.
    pub async fn answer_question(&self, title: &str, key: &str) {
        let shown = || self.xdotool(&["search", "--onlyvisible", "--name", title]);
        let dialog = until(title, async || shown()).await;
        until("the dialog to close", async || {
            self.xdotool(&["windowfocus", "--sync", &dialog, "key", key]);
            tokio::time::sleep(Duration::from_millis(700)).await;
            shown().is_none().then_some(())
        })
        .await;
    }

    /// Checks the screen or dialog on show, once `ready` is there, and pictures it in the smallest and a
    /// large window, in both themes.
    pub async fn audit(&self, ready: &str, name: &str) {
        self.find(ready).await;
        self.axe().await;
        let frame = self.frame().await;
        let size = self.xdotool(&["getwindowgeometry", &frame]).unwrap();
        let (width, height) = size.rsplit(' ').next().unwrap().split_once('x').unwrap();
        for (width, height) in [(720, 520), (1600, 1000)] {
            self.resize(width, height).await;
            for theme in ["light", "dark"] {
                let was = self.theme(theme).await;
                self.screenshot(&format!("{name}-{width}-{theme}")).await;
                self.theme(&was).await;
            }
            let spills = "[...document.querySelectorAll('html, main, main > *')]
                .some((part) => part.scrollWidth > part.clientWidth + 1 && part.clientWidth > 1)";
            assert_eq!(self.value(spills).await, false, "{name} is wider than {width}");
        }
        self.resize(width.parse().unwrap(), height.parse().unwrap()).await;
    }

    /// Kept beside the binaries, for a person to look at.
    pub async fn screenshot(&self, name: &str) {
        let painted = "requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(arguments[0], 200)))";
        self.page.execute_async(painted, Vec::new()).await.unwrap();
        let folder = built().join("screenshots");
        std::fs::create_dir_all(&folder).unwrap();
        std::fs::write(folder.join(format!("{name}.png")), self.page.screenshot().await.unwrap())
            .unwrap();
    }
}
