//! The commands that the page can call, as `ui/src/lib/backend.ts` lists them.

use std::{path::PathBuf, sync::atomic::Ordering::SeqCst};

use conclave_app::*;
use tauri::{
    Window,
    ipc::{Channel, Invoke, Response},
};

use crate::{
    desktop,
    dialogs::{open_file, open_files, open_folder, save_export},
    jobs::Job,
    notify,
    shell::{Shared, follow},
};

/// Declares each command, and `handler` for them all. A command's body runs off the window's thread,
/// and its events go to the page. With `as JOB`, it can be stopped.
macro_rules! commands {
    (
        |$app:ident, $watch:ident, $window:ident|
        $(fn $name:ident($($arg:ident: $type:ty),*) -> $out:ty $(as $job:expr)? => $body:expr;)*
    ) => {
        $(
            #[tauri::command]
            #[allow(unused_variables, reason = "not every command has events or a dialog")]
            async fn $name(shell: Shared<'_>, $window: Window, $($arg: $type),*) -> Result<$out> {
                let job = None $(.or(Some($job)))?;
                follow(&shell, job, move |$app, $watch| $body).await
            }
        )*

        pub fn handler(invoke: Invoke) -> bool {
            let handle: fn(Invoke) -> bool =
                tauri::generate_handler![subscribe, set_unsent, stop_session, stop_download, stop_aside, $($name),*];
            handle(invoke)
        }
    };
}

// These run at once, on the window's thread, so that they keep their order.

#[tauri::command]
fn subscribe(shell: Shared, channel: Channel<Event>) {
    shell.subscribe(channel);
}

#[tauri::command]
fn set_unsent(shell: Shared, any: bool) {
    shell.has_unsent.store(any, SeqCst);
}

#[tauri::command]
fn stop_session(shell: Shared, id: String) {
    shell.stop(&Job::Session(id));
}

#[tauri::command]
fn stop_download(shell: Shared, name: String) {
    shell.stop(&Job::Download(name));
}

#[tauri::command]
fn stop_aside(shell: Shared) {
    shell.stop(&Job::Aside);
}

commands! {
    |app, watch, window|

    fn computer() -> Computer => Ok(app.models().computer());
    fn preferences() -> Preferences => Ok(app.data().preferences());
    fn set_preferences(preferences: Preferences) -> () => app.data().set_preferences(&preferences);
    fn back_up(parent: PathBuf) -> PathBuf => app.data().back_up_in(&parent);
    fn restore(folder: PathBuf) -> Option<PathBuf> => app.data().restore(&folder);
    fn copy(text: String) -> () => desktop::copy(text);
    fn open_link(url: String) -> () => desktop::open_link(&url);
    fn choose_folder() -> Option<PathBuf> => Ok(open_folder(&window, "Choose a folder"));
    fn choose_files() -> Vec<PathBuf> => Ok(open_files(&window, "Choose files"));
    fn choose_document() -> Option<DocumentView> =>
        open_file(&window, "Choose a passage").map(|path| view_document(&path)).transpose();
    fn document(path: PathBuf) -> DocumentView => view_document(&path);

    fn models() -> Vec<ModelView> => Ok(app.models().list());
    fn missing_helpers() -> Vec<HelperView> => Ok(app.models().missing_helpers());
    fn get_model(name: String) -> String as Job::Download(name.clone()) =>
        app.models().get(&name, watch);
    fn choose_model_file() -> Option<String> =>
        open_file(&window, "Choose a GGUF model").map(|at| app.models().add_file(&at)).transpose();
    fn choose_template(model: PathBuf) -> Option<Vec<String>> => {
        let template = open_file(&window, "Choose a chat template");
        template.map(|at| app.models().add_with_template(&model, &at, watch)).transpose()
    };
    fn check_model(model: String) -> ModelCheck => app.models().check(&model, watch);
    fn remove_model(name: String) -> () => app.models().remove(&name);
    // Its progress goes by the path, with which `stop_download` stops it.
    fn add_models(path: String) -> Vec<String> as Job::Download(path.clone()) =>
        app.models().add(path.as_ref(), watch);
    fn model_folders() -> Vec<PathBuf> => app.models().folders();
    fn forget_model_folder(path: PathBuf) -> () => app.models().forget_folder(&path);
    fn pack_model(name: String, folder: PathBuf) -> () as Job::Download(name.clone()) =>
        app.models().pack(&name, &folder, watch);
    fn servers() -> Vec<ServerView> => app.models().servers();
    fn add_server(url: String, key: Option<String>) -> ServerView =>
        app.models().add_server(&url, key.as_deref(), watch);
    fn remove_server(name: String) -> () => app.models().remove_server(&name);

    fn persona_template() -> String => blank_persona();
    fn persona_form(source: String) -> PersonaForm => conclave_app::persona_form(&source);
    fn persona_from(form: PersonaForm, source: String) -> String =>
        conclave_app::persona_from(&form, &source);
    fn personas() -> Vec<PersonaView> => Ok(app.personas().list());
    fn roles() -> Vec<PersonaView> => Ok(app.personas().roles());
    fn persona_source(id: String) -> String => app.personas().source(&id);
    fn persona_portrait(id: String) -> Response => app.personas().portrait(&id).map(Response::new);
    fn save_persona(id: Option<String>, source: String) -> PersonaView =>
        app.personas().save(id.as_deref(), &source);
    fn copy_persona(id: String) -> PersonaView => app.personas().copy(&id);
    fn remove_persona(id: String) -> () => app.personas().remove(&id);
    fn import_persona(path: Option<PathBuf>) -> Option<PersonaView> => {
        let path = path.or_else(|| open_file(&window, "Import a persona"));
        path.map(|path| app.personas().import(&path)).transpose()
    };
    fn draft_persona(name: String, description: String, model: String) -> String as Job::Aside =>
        app.personas().draft(&name, &description, Some(&model), watch);
    fn sample(sampled: Sampled, question: String, model: String) -> String as Job::Aside =>
        app.planner().sample(&sampled, &question, Some(&model), watch);
    fn shelf(persona: String) -> Vec<ShelfText> => app.personas().shelf(&persona);
    fn add_to_shelf(persona: String, path: Option<PathBuf>) -> Option<Shelving> => {
        let path = path.or_else(|| open_file(&window, "Add a text"));
        path.map(|path| app.personas().add_to_shelf(&persona, &path)).transpose()
    };
    fn remove_from_shelf(persona: String, title: String) -> () =>
        app.personas().remove_from_shelf(&persona, &title);
    fn excerpt(citation: CitationView) -> Excerpt => app.personas().excerpt(&citation);
    fn notes(persona: String) -> Vec<NoteView> => app.personas().notes(&persona);
    fn edit_note(id: u32, text: String) -> () => app.personas().edit_note(id, &text);
    fn erase_note(id: u32) -> () => app.personas().erase_note(id);

    fn casts() -> Vec<CastView> => Ok(app.casts().list());
    fn cast_files(id: String) -> Vec<CastFile> => app.casts().files(&id);
    fn cast_form(files: Vec<CastFile>) -> CastForm => conclave_app::cast_form(&files);
    fn cast_from(form: CastForm, files: Vec<CastFile>) -> Vec<CastFile> =>
        conclave_app::cast_from(&form, &files);
    fn save_cast(id: Option<String>, files: Vec<CastFile>) -> CastView =>
        app.casts().save(id.as_deref(), &files);
    fn import_cast(path: Option<PathBuf>) -> Option<CastView> => {
        let folder = path.or_else(|| open_folder(&window, "Choose a cast's folder"));
        folder.map(|folder| app.casts().import(&folder.to_string_lossy())).transpose()
    };
    fn remove_cast(id: String) -> () => app.casts().remove(&id);

    fn formats() -> Vec<FormatView> => Ok(app.planner().formats());
    fn intake(question: String, about: String) -> Intake =>
        app.planner().intake(&question, Some(&about));
    fn care_note(kind: Kind, text: String) -> Option<&'static str> =>
        Ok(conclave_app::care_note(kind, &text));
    fn kind_times(model: String) -> Option<KindTimes> => Ok(app.planner().kind_times(&model));
    fn preview_session(request: SessionRequest) -> Preview =>
        app.planner().preview_session(&request);
    fn create_session(request: SessionRequest) -> SessionView =>
        app.planner().create_session(&request, watch);
    fn preview_debate(request: DebateRequest) -> Preview =>
        Ok(app.planner().plan_debate(&request, watch)?.preview);
    fn create_debate(request: DebateRequest) -> SessionView =>
        app.planner().create_planned(app.planner().plan_debate(&request, watch)?);
    fn preview_review(request: ReviewRequest) -> Preview =>
        Ok(app.planner().plan_review(&request, watch)?.preview);
    fn create_review(request: ReviewRequest) -> SessionView =>
        app.planner().create_planned(app.planner().plan_review(&request, watch)?);
    fn own_config() -> Option<PathBuf> => Ok(app.planner().own_config());
    fn drop_own_config() -> () => app.planner().drop_own_config();
    fn default_config() -> ConfigDraft => Ok(ConfigDraft::default());
    fn save_config(folder: Option<PathBuf>, draft: ConfigDraft) -> PathBuf =>
        app.planner().save_config(folder.as_deref(), &draft);

    fn run_session(id: String) -> SessionSummary as Job::Session(id.clone()) => {
        app.sessions().check_models_at_hand(&id)?;
        let outcome = app.runner().run(&id, true, watch);
        if app.data().preferences().notifications {
            notify::of_run(&window, &outcome);
        }
        outcome
    };
    fn library(query: LibraryQuery) -> LibraryPage => app.sessions().search(&query);
    fn session(id: String) -> SessionView => app.sessions().view(&id);
    fn work(id: String) -> Vec<WorkFile> => app.sessions().work(&id);
    fn summary(id: String) -> SessionSummary => app.sessions().summary_of(&id);
    fn tell_session(id: String, word: Word) -> () => app.sessions().tell(&id, word).map(drop);
    fn change_session(id: String, changes: Changes) -> () =>
        app.sessions().change(&id, &changes, watch);
    fn follow_up(id: String, seat: String, text: String) -> () =>
        app.sessions().follow_up(&id, &seat, &text);
    fn revisits() -> Vec<SessionSummary> => app.sessions().revisits();
    fn revisit_on(id: String, day: Option<String>) -> SessionSummary =>
        app.sessions().revisit_on(&id, day.as_deref());
    fn keep_outcome(id: String, chose: String, went: String) -> () =>
        app.sessions().keep_outcome(&id, &chose, &went, watch).map(drop);
    fn reflect(id: String) -> () => app.sessions().reflect(&id);
    fn branch_session(id: String, request: BranchRequest) -> SessionView =>
        app.sessions().branch(&id, &request, watch);
    fn rerun_session(id: String) -> SessionView =>
        app.sessions().rerun(&id, &Changes::default(), watch);
    fn branches(id: String) -> Vec<SessionSummary> => app.sessions().branches(&id);
    fn rename_session(id: String, title: String) -> SessionSummary =>
        app.sessions().rename(&id, &title);
    fn delete_session(id: String, branches: bool) -> () => app.sessions().delete(&id, branches);
    fn keep_folder_in(id: String, place: PathBuf) -> PathBuf =>
        app.sessions().keep_folder_in(&id, &place, watch);
    fn result_text(id: String) -> String => app.sessions().result_text(&id);
    fn export_file(id: String, form: ExportAs, brief: bool) -> Option<PathBuf> => {
        let sessions = app.sessions();
        let text = if brief { sessions.brief(&id, form) } else { sessions.export(&id, form) }?;
        let name = sessions.export_name(&id, form)?;
        let Some(path) = save_export(&window, &name, form) else { return Ok(None) };
        write_export(&path, text.as_bytes(), Existing::Replace)?;
        Ok(Some(path))
    };
    fn export_folder(id: String) -> Option<PathBuf> => {
        let parent = open_folder(&window, "Export into a folder");
        parent.map(|parent| app.sessions().export_folder(&id, &parent)).transpose()
    };
}
