//! The other end of the server's routes, for `minos submit`.

use super::answers::MapNotes;
use super::answers::{Accepted, SubmissionStatus};
use super::team::MapNote;
use super::team::SubmissionId;
use super::tokens;
use super::upload::Upload;
use crate::api::Plugin;
use crate::error::Error;
use crate::referee::intake::Node;
use crate::text;
use hyper_util::client::proxy::matcher::Matcher;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::io::ErrorKind;
use std::sync::Arc;
use std::time::{Duration, Instant};
use ureq::http::{Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body, Proxy, Timeout};

const CONNECT_TIME: Duration = Duration::from_secs(15);
const REQUEST_TIME: Duration = Duration::from_secs(150);
const POLL_INTERVAL: Duration = Duration::from_millis(300);
const RETRY_INTERVAL: Duration = Duration::from_secs(1);
/// How long a request is tried again for. It is enough to outlast a restart of the server.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    agent: Agent,
    /// The front page's address, without a slash at its end.
    pub site: String,
    authorization: String,
}

/// Why a request has no answer.
enum Failure {
    /// Nothing reached the server.
    NotSent(Error),
    /// The server may have done it.
    Unknown(Error),
    Refused(Error),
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
            reason = "ring has no post-quantum key exchange, but needs only a C compiler"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .proxy(proxy_for(site)?)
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

    /// Uploads a plugin, with its folder of maps. The server has it on disk when this returns.
    pub fn submit(&self, plugin: &Plugin, maps: Option<&Node>) -> Result<SubmissionId, Error> {
        let Accepted { id } =
            self.upload("submissions", Upload::of_strategy(Some(plugin), maps)?)?;
        Ok(id)
    }

    /// Uploads one map, or a folder of them.
    pub fn hand_in_maps(&self, maps: &Node) -> Result<Vec<MapNote>, Error> {
        let MapNotes { maps } = self.upload("maps", Upload::of_strategy(None, Some(maps))?)?;
        Ok(maps)
    }

    fn upload<T: DeserializeOwned>(&self, route: &str, upload: Upload) -> Result<T, Error> {
        let Upload { file_name, bytes } = upload;
        let file_name = file_name.replace('"', "%22");
        let boundary = &tokens::new()?[..40];
        let opening = format!(
            "--{boundary}\r\nContent-Disposition: form-data; name=\"file\"; filename=\"{file_name}\"\r\n\r\n"
        );
        let closing = format!("\r\n--{boundary}--\r\n");
        let form = [opening.as_bytes(), &bytes, closing.as_bytes()].concat();
        // With this key, a second try cannot make a second submission.
        let key = tokens::new()?;
        let send = || {
            self.agent
                .post(format!("{}/api/{route}", self.site))
                .header("authorization", &self.authorization)
                .header("idempotency-key", &key)
                // A refusal then comes before the upload, which would otherwise break it off.
                .header("expect", "100-continue")
                .content_type(format!("multipart/form-data; boundary={boundary}"))
                .send(&form[..])
        };
        match self
            .read(send())
            .or_else(|failure| self.insist(failure, send))
        {
            Ok(answer) => Ok(answer),
            Err(Failure::Unknown(error)) => Err(Error::new(format!(
                "{error}. It may or may not have been stored; look at {}/team",
                self.site
            ))),
            Err(Failure::NotSent(error) | Failure::Refused(error)) => Err(error),
        }
    }

    pub fn wait_for_check(&self, id: SubmissionId) -> Result<SubmissionStatus, Error> {
        let ask = || {
            let request = self
                .agent
                .get(format!("{}/api/submissions/{id}", self.site));
            request.header("authorization", &self.authorization).call()
        };
        loop {
            let answer = self
                .read::<SubmissionStatus>(ask())
                .or_else(|failure| match failure {
                    Failure::NotSent(error) => self.insist(Failure::Unknown(error), ask),
                    failure => self.insist(failure, ask),
                });
            match answer {
                Ok(status) if status.check.is_some() => return Ok(status),
                Ok(_) => std::thread::sleep(POLL_INTERVAL),
                Err(
                    Failure::NotSent(error) | Failure::Unknown(error) | Failure::Refused(error),
                ) => {
                    let cause =
                        format!("the submission is stored, but its check is not known: {error}");
                    return Err(Error::new(cause));
                }
            }
        }
    }

    /// Repeats a request until its answer is known.
    fn insist<T: DeserializeOwned>(
        &self,
        mut failure: Failure,
        send: impl Fn() -> Sent,
    ) -> Result<T, Failure> {
        let start = Instant::now();
        while matches!(failure, Failure::Unknown(_)) && start.elapsed() < PATIENCE {
            std::thread::sleep(RETRY_INTERVAL);
            failure = match self.read(send()) {
                Ok(answer) => return Ok(answer),
                Err(Failure::NotSent(error)) => Failure::Unknown(error),
                Err(failure) => failure,
            };
        }
        Err(failure)
    }

    fn read<T: DeserializeOwned>(&self, sent: Sent) -> Result<T, Failure> {
        #[derive(Deserialize)]
        struct Refused {
            error: String,
        }
        let site = &self.site;
        let unreachable = |error: ureq::Error| {
            let explained = Error::new(format!("cannot reach {site}: {error}"));
            if may_have_arrived(&error) {
                Failure::Unknown(explained)
            } else {
                Failure::NotSent(explained)
            }
        };
        let mut response = sent.map_err(unreachable)?;
        let body = response.body_mut().read_to_vec().map_err(unreachable)?;
        let status = response.status();
        let location = response
            .headers()
            .get("location")
            .and_then(|value| value.to_str().ok());
        let cause = match (serde_json::from_slice(&body), location) {
            _ if status.is_success()
                && let Ok(answer) = serde_json::from_slice(&body) =>
            {
                return Ok(answer);
            }
            (Ok(Refused { error }), _) => format!("{site} refused: {error}"),
            (_, Some(location)) if status.is_redirection() => {
                let (front, _) = location.split_once("/api/").unwrap_or((location, ""));
                format!("{site} redirects to {front}; if that is the contest, give that address")
            }
            _ if status == StatusCode::PAYLOAD_TOO_LARGE => format!(
                "a proxy in front of {site} refused the upload as too large; ask staff to raise its limit"
            ),
            _ if status.is_server_error() => {
                format!("a proxy in front of {site} answered {status}")
            }
            _ => format!(
                "{site} answered {status}, and not as a Minos contest does; give the address of its \
                 front page"
            ),
        };
        Err(match status.as_u16() {
            408 | 502..=504 => Failure::Unknown(Error::new(cause)),
            _ => Failure::Refused(Error::new(cause)),
        })
    }
}

type Sent = Result<Response<Body>, ureq::Error>;

fn may_have_arrived(error: &ureq::Error) -> bool {
    match error {
        ureq::Error::Io(error) => matches!(
            error.kind(),
            ErrorKind::ConnectionReset
                | ErrorKind::ConnectionAborted
                | ErrorKind::BrokenPipe
                | ErrorKind::UnexpectedEof
                | ErrorKind::TimedOut
        ),
        ureq::Error::Timeout(stage) => !matches!(stage, Timeout::Resolve | Timeout::Connect),
        _ => false,
    }
}

/// The proxy that the environment names for this address's scheme, as curl would choose it.
fn proxy_for(site: &str) -> Result<Option<Proxy>, Error> {
    let not_an_address = |error| {
        Error::new(format!(
            "`{}` is not an address: {error}",
            text::one_line(site)
        ))
    };
    let site: Uri = site.parse().map_err(not_an_address)?;
    if Matcher::from_env().intercept(&site).is_none() {
        return Ok(None);
    }
    let own = format!("{}_proxy", site.scheme_str().unwrap_or_default());
    let names = [
        own.clone(),
        own.to_uppercase(),
        "all_proxy".into(),
        "ALL_PROXY".into(),
    ];
    let address = names
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    let proxy = address.map(|address| Proxy::new(&address)).transpose();
    proxy.map_err(|error| Error::new(format!("{own}: {error}")))
}
