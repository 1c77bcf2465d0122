//! The start-up that `ladder` and `fest` share when their file has `[submissions]`.

use std::{path::Path, sync::Arc};

use tokio::{sync::broadcast::error::RecvError, task::spawn_blocking};
use tokio_util::task::AbortOnDropHandle;

use super::{
    CliError, Interrupt,
    output::{print_stderr, warn},
    sandbox::describe,
};
use crate::{
    bots::Builder,
    contest::{
        Division, EntrantRegistry,
        submissions::{Course, Submissions},
    },
    export::{CourseResults, token_issues},
    fest::FestConfig,
    store::Store,
};

pub struct OpenCourse {
    pub submissions: Arc<Submissions>,
    /// Why bots cannot be run here. Nothing is then judged.
    pub no_sandbox: Option<String>,
    _printer: AbortOnDropHandle<()>,
}

impl OpenCourse {
    /// Says what protection is in force, and loads the hand-ins. `other` is the stored name of the
    /// course's other contest, whose reissued tokens count here too. No bot may read `secrets`.
    pub async fn open(
        name: &str,
        other: String,
        course: Course,
        secrets: Vec<&Path>,
        store: &Store,
        registry: &EntrantRegistry,
    ) -> Result<Self, CliError> {
        let builder = Builder::new(course.config.sandbox.clone(), course.config.languages.clone());
        builder.clone().install();
        let described = builder.clone();
        print_stderr(spawn_blocking(move || describe(&described)).await.map_err(CliError::failed)?);
        let secrets = secrets.into_iter().chain(course.config.folder.as_deref());
        if let Some((secret, readable)) =
            secrets.filter_map(|it| Some((it, builder.exposes(it)?))).next()
        {
            let (secret, readable) = (secret.display(), readable.display());
            return Err(CliError::usage(format!(
                "{secret} is under {readable}, which bots may read: move the course elsewhere"
            )));
        }
        let no_sandbox = builder.check_sandbox().err().map(|reason| {
            format!("the host has no sandbox ({reason}), and must set sandbox to \"none\" or a wrapper under [submissions]")
        });

        let issues = store
            .read(move |db| db.contest(&other)?.map_or(Ok(Vec::new()), |it| token_issues(db, &it)));
        registry.set_earlier_issues(issues.await?);
        let submissions =
            Submissions::open(name, course, store.clone(), registry.secret_seed()).await?;
        if let Some(reason) = &no_sandbox {
            submissions.close(reason.clone());
        }
        let mut messages = submissions.messages();
        let printer = tokio::spawn(async move {
            loop {
                match messages.recv().await {
                    Ok(message) => print_stderr(message + "\n"),
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                }
            }
        });
        Ok(Self { submissions, no_sandbox, _printer: AbortOnDropHandle::new(printer) })
    }

    /// Waits for the verdict of every hand-in that is in the folder or the queue.
    pub async fn all_judged(&self, interrupt: &mut Interrupt) -> Result<(), CliError> {
        print_stderr("Judging any hand-ins that are waiting.\n");
        tokio::select! {
            () = self.submissions.all_judged() => Ok(()),
            () = interrupt.wait() => Err(CliError::failed("stopped before every hand-in was judged")),
        }
    }

    /// Judges what is waiting, takes no more, and gives the fest each entrant's last accepted hand-in.
    pub async fn enter_in_fest(
        &self,
        config: &mut FestConfig,
        store: &Store,
        interrupt: &mut Interrupt,
    ) -> Result<(), CliError> {
        if let Some(reason) = &self.no_sandbox {
            return Err(CliError::failed(format!("hand-ins cannot be played, because {reason}")));
        }
        self.submissions.close("the fest has begun, and takes no more hand-ins".into());
        let _judges =
            AbortOnDropHandle::new(tokio::spawn(self.submissions.clone().run(crate::cores())));
        self.all_judged(interrupt).await?;
        let name = config.file.name.clone();
        let results = store.read(move |db| CourseResults::read(db, &name)).await?;
        let accepted = self.submissions.accepted().borrow().clone();
        let left_out = config.use_hand_ins(accepted, |name| results.ladder_rank(name));
        if !left_out.is_empty() {
            print_stderr(format!("Left out, with no accepted hand-in: {}.\n", left_out.join(", ")));
        }
        let bots: Vec<_> = config.file.entrants_in(Division::Automated).collect();
        if !left_out.is_empty() && bots.len() < 2 {
            return Err(CliError::failed(
                "a fest needs two entrants with an accepted hand-in: is --db right?",
            ));
        }
        if config.file.seed_from_ladder
            && bots.iter().all(|it| results.ladder_rank(&it.name).is_none())
        {
            warn(Some("the ladder has played no games, so the draw is not seeded".into()));
            config.file.seed_from_ladder = false;
        }
        Ok(())
    }
}
