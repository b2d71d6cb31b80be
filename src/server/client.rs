//! The other end of the server's routes, for `minos submit`.

use super::register::{RoleFault, SubmissionId};
use super::tokens;
use super::upload::Upload;
use crate::api::Plugin;
use crate::error::Error;
use crate::text;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;
use std::time::Duration;
use ureq::http::Response;
use ureq::tls::TlsConfig;
use ureq::{Agent, Body};

const CONNECT_TIME: Duration = Duration::from_secs(15);
const REQUEST_TIME: Duration = Duration::from_secs(150);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
/// How many polls may fail in a row. It is enough to outlast a restart of the server.
const MOST_FAILED_POLLS: u32 = 60;

pub struct Client {
    agent: Agent,
    /// The front page's address, without a slash at its end.
    pub site: String,
    authorization: String,
}

/// What came of a submission's check.
#[derive(Deserialize)]
pub struct CheckAnswer {
    pub id: SubmissionId,
    /// Its number among its team's submissions.
    pub number: usize,
    pub state: String,
    pub fault: Option<RoleFault>,
    pub check: Option<Warnings>,
}

#[derive(Deserialize)]
pub struct Warnings {
    pub warnings: Vec<String>,
}

impl Client {
    /// Makes a client. `address` is the front page's, or a team's link, which holds the token.
    pub fn new(address: &str, token: Option<String>) -> Result<Self, Error> {
        let (site, linked) = match address.split_once(&format!("/{}", tokens::link(""))) {
            Some((site, token)) => (site, Some(token.to_owned())),
            None => (address, None),
        };
        if !site.starts_with("http://") && !site.starts_with("https://") {
            let site = text::one_line(site);
            let cause =
                format!("`{site}` is not an address; write one like https://example.org/contest");
            return Err(Error::new(cause));
        }
        let token = linked.or(token).ok_or_else(|| {
            Error::new(
                "there is no token: give your team's link to --to, or its token to --token \
                or MINOS_TOKEN",
            )
        })?;
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is a far smaller build"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIME))
            .timeout_global(Some(REQUEST_TIME));
        Ok(Self {
            agent: config.build().into(),
            site: site.trim_end_matches('/').to_owned(),
            authorization: format!("Bearer {}", token.trim()),
        })
    }

    /// Uploads a plugin. The server has it on disk when this returns.
    pub fn submit(&self, plugin: &Plugin) -> Result<SubmissionId, Error> {
        #[derive(Deserialize)]
        struct Accepted {
            id: SubmissionId,
        }
        let Upload { file_name, bytes } = Upload::of_plugin(plugin)?;
        let boundary = &tokens::new()?[..40];
        let opening = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{file_name}\"\r\n\r\n"
        );
        let closing = format!("\r\n--{boundary}--\r\n");
        let sent = self
            .agent
            .post(format!("{}/api/submissions", self.site))
            .header("authorization", &self.authorization)
            .content_type(format!("multipart/form-data; boundary={boundary}"))
            .send([opening.as_bytes(), &bytes, closing.as_bytes()].concat());
        self.read(sent).map(|Accepted { id }| id)
    }

    pub fn wait_for_check(&self, id: SubmissionId) -> Result<CheckAnswer, Error> {
        let mut failures = 0;
        loop {
            let request = self
                .agent
                .get(format!("{}/api/submissions/{id}", self.site));
            let sent = request.header("authorization", &self.authorization).call();
            let is_refused = sent
                .as_ref()
                .is_ok_and(|got| got.status().is_client_error());
            match self.read::<CheckAnswer>(sent) {
                Ok(verdict) if verdict.check.is_some() => return Ok(verdict),
                Ok(_) => failures = 0,
                Err(_) if !is_refused && failures < MOST_FAILED_POLLS => failures += 1,
                Err(error) => {
                    return Err(Error::new(format!(
                        "the submission is stored, but its check is not known: {error}"
                    )));
                }
            }
            std::thread::sleep(POLL_INTERVAL);
        }
    }

    fn read<T: DeserializeOwned>(
        &self,
        sent: Result<Response<Body>, ureq::Error>,
    ) -> Result<T, Error> {
        #[derive(Deserialize)]
        struct Refused {
            error: String,
        }
        let site = &self.site;
        let unreachable = |error| Error::new(format!("cannot reach {site}: {error}"));
        let mut response = sent.map_err(unreachable)?;
        let body = response.body_mut().read_to_vec().map_err(unreachable)?;
        let status = response.status();
        if let Ok(Refused { error }) = serde_json::from_slice(&body) {
            return Err(Error::new(format!("{site} refused: {error}")));
        }
        let answer = serde_json::from_slice(&body).ok();
        answer.filter(|_| status.is_success()).ok_or_else(|| {
            Error::new(format!(
                "{site} answered {status}, and not as a Minos contest does; give the address of \
                 its front page"
            ))
        })
    }
}
