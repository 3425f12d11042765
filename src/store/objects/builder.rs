//! Makes a client of the settings. Left alone, the crate would ask the machine's metadata address for credentials that
//! it was not given. Here that has to be asked for, and their lack is an error before any request.

use std::str::FromStr;
use std::sync::Arc;

use object_store::aws::{AmazonS3Builder, AmazonS3ConfigKey as S3};
use object_store::azure::{AzureConfigKey as Azure, MicrosoftAzureBuilder};
use object_store::gcp::{GoogleCloudStorageBuilder, GoogleConfigKey as Google};
use object_store::http::HttpBuilder;
use object_store::list::PaginatedListStore;
use object_store::{ClientConfigKey, ClientOptions, ObjectStore, RetryConfig};
use serde::Deserialize;

use super::failure::{Outcome, StoreFailure};
use super::transport::Connector;

const CONTENT_TYPES: [(&str, &str); 9] = [
    ("csv", "text/csv"),
    ("gz", "application/gzip"),
    ("html", "text/html"),
    ("json", "application/json"),
    ("jsonl", "application/x-ndjson"),
    ("parquet", "application/vnd.apache.parquet"),
    ("txt", "text/plain"),
    ("xml", "application/xml"),
    ("zst", "application/zstd"),
];

#[derive(Deserialize, PartialEq)]
pub struct Connection {
    pub service: StoreService,
    /// For the web, the whole address.
    pub bucket: String,
    /// From the environment, which has other variables of the same prefixes. Names are in lower case.
    pub variables: Vec<(String, String)>,
    /// These win, and must all be known.
    pub settings: Vec<(String, String)>,
    pub attempts: Option<usize>,
    pub asks_metadata: bool,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum StoreService {
    S3,
    Az,
    Gs,
    Web,
}

pub type Clients = (Arc<dyn ObjectStore>, Option<Arc<dyn PaginatedListStore>>);

impl Connection {
    /// The values that no message may show.
    pub fn secrets(&self) -> Vec<String> {
        let is_secret = |name: &str| ["key", "secret", "token", "proxy_url"].iter().any(|word| name.contains(word));
        let pairs = self.variables.iter().chain(&self.settings);
        pairs.filter(|(name, value)| is_secret(name) && value.len() > 5).map(|(_, value)| value.clone()).collect()
    }

    pub fn build(&self) -> Outcome<Clients> {
        let options =
            ClientOptions::new().with_timeout_disabled().with_default_content_type("application/octet-stream");
        let options = (CONTENT_TYPES.iter())
            .fold(options, |options, (suffix, kind)| options.with_content_type_for_suffix(*suffix, *kind));
        let mut retry = RetryConfig::default();
        retry.max_retries = self.attempts.map_or(retry.max_retries, |attempts| attempts.saturating_sub(1));
        match self.service {
            StoreService::S3 => self.s3(AmazonS3Builder::new().with_client_options(options).with_retry(retry)),
            StoreService::Az => self.azure(MicrosoftAzureBuilder::new().with_client_options(options).with_retry(retry)),
            StoreService::Gs => {
                self.google(GoogleCloudStorageBuilder::new().with_client_options(options).with_retry(retry))
            }
            StoreService::Web => {
                let builder = HttpBuilder::new().with_client_options(options.with_allow_http(true)).with_retry(retry);
                let store = builder.with_url(&self.bucket).with_http_connector(Connector).build();
                Ok((Arc::new(store.map_err(|cause| StoreFailure::of(&cause, &[]))?), None))
            }
        }
    }

    fn s3(&self, builder: AmazonS3Builder) -> Outcome<Clients> {
        let builder = self.keys()?.fold(builder, |builder, (key, value)| builder.with_config(key, value));
        let value = |key| builder.get_config_value(&key);
        let has = |keys: &[S3]| keys.iter().all(|key| builder.get_config_value(key).is_some());
        self.require(
            has(&[S3::AccessKeyId, S3::SecretAccessKey])
                || has(&[S3::WebIdentityTokenFile, S3::RoleArn])
                || has(&[S3::ContainerCredentialsRelativeUri])
                || has(&[S3::ContainerCredentialsFullUri, S3::ContainerAuthorizationTokenFile])
                || is_true(value(S3::SkipSignature)),
            "Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_SKIP_SIGNATURE=true for a public bucket, or \
             AWS_EC2_METADATA_DISABLED=false for the role of this instance",
        )?;
        let endpoint = value(S3::S3Endpoint).or(value(S3::Endpoint));
        check_endpoint(endpoint, value(S3::Client(ClientConfigKey::AllowHttp)), "AWS")?;
        self.finish(builder.with_bucket_name(&self.bucket).with_http_connector(Connector).build())
    }

    fn azure(&self, builder: MicrosoftAzureBuilder) -> Outcome<Clients> {
        let builder = self.keys()?.fold(builder, |builder, (key, value)| builder.with_config(key, value));
        let value = |key| builder.get_config_value(&key);
        let has = |keys: &[Azure]| keys.iter().all(|key| builder.get_config_value(key).is_some());
        self.require(
            [Azure::AccessKey, Azure::SasKey, Azure::Token].into_iter().any(|key| has(&[key]))
                || has(&[Azure::ClientId, Azure::AuthorityId, Azure::ClientSecret])
                || has(&[Azure::ClientId, Azure::AuthorityId, Azure::FederatedTokenFile])
                || value(Azure::CredentialType).is_some_and(|kind| kind != "auto")
                || [Azure::SkipSignature, Azure::UseEmulator, Azure::UseAzureCli].map(value).into_iter().any(is_true),
            "Set AZURE_STORAGE_CONNECTION_STRING, or AZURE_STORAGE_ACCOUNT_NAME with AZURE_STORAGE_ACCOUNT_KEY, or \
             with AZURE_CREDENTIAL_TYPE=managed_identity for the identity of this machine",
        )?;
        check_endpoint(value(Azure::Endpoint), value(Azure::Client(ClientConfigKey::AllowHttp)), "AZURE")?;
        self.finish(builder.with_container_name(&self.bucket).with_http_connector(Connector).build())
    }

    fn google(&self, builder: GoogleCloudStorageBuilder) -> Outcome<Clients> {
        let builder = self.keys()?.fold(builder, |builder, (key, value)| builder.with_config(key, value));
        let value = |key| builder.get_config_value(&key);
        let sources =
            [Google::ServiceAccount, Google::ServiceAccountKey, Google::ApplicationCredentials, Google::BearerToken];
        self.require(
            sources.map(value).iter().any(Option::is_some) || is_true(value(Google::SkipSignature)),
            "Set GOOGLE_APPLICATION_CREDENTIALS, or GOOGLE_SKIP_SIGNATURE=true for a public bucket, or \
             GOOGLE_METADATA_DISABLED=false for the account of this machine",
        )?;
        check_endpoint(value(Google::BaseUrl), value(Google::Client(ClientConfigKey::AllowHttp)), "GOOGLE")?;
        self.finish(builder.with_bucket_name(&self.bucket).with_http_connector(Connector).build())
    }

    fn keys<Key: FromStr>(&self) -> Outcome<impl Iterator<Item = (Key, &String)>> {
        match self.settings.iter().find(|(name, _)| name.parse::<Key>().is_err()) {
            Some((name, _)) => Err(StoreFailure::other(format!("its store has no setting \"{name}\""))),
            None => Ok((self.variables.iter().chain(&self.settings))
                .filter_map(|(name, value)| Some((name.parse().ok()?, value)))),
        }
    }

    fn require(&self, has_credentials: bool, advice: &str) -> Outcome<()> {
        match has_credentials || self.asks_metadata {
            true => Ok(()),
            false => Err(StoreFailure::other(format!("there are no credentials. {advice}"))),
        }
    }

    fn finish(&self, built: object_store::Result<impl ObjectStore + PaginatedListStore>) -> Outcome<Clients> {
        let store = Arc::new(built.map_err(|cause| {
            // A key that does not parse is quoted in part, and its parser's words go no further.
            let cause = cause.to_string();
            let cause = cause.split(':').nth(1).unwrap_or_default().trim();
            let cause = self.secrets().iter().fold(cause.to_owned(), |text, secret| text.replace(secret, "***"));
            StoreFailure::other(format!("its settings are not valid ({cause})"))
        })?);
        Ok((store.clone(), Some(store)))
    }
}

fn check_endpoint(endpoint: Option<String>, allows_http: Option<String>, prefix: &str) -> Outcome<()> {
    let Some(endpoint) = endpoint else { return Ok(()) };
    match reqwest::Url::parse(&endpoint).as_ref().map(reqwest::Url::scheme) {
        Ok("https") => Ok(()),
        Ok("http") if is_true(allows_http) => Ok(()),
        Ok("http") => Err(StoreFailure::other(format!(
            "its endpoint is not encrypted. Use https://, or set {prefix}_ALLOW_HTTP=true"
        ))),
        _ => Err(StoreFailure::other("its endpoint is no URL. Give one such as https://store.example.com:9000")),
    }
}

fn is_true(value: Option<String>) -> bool {
    value.is_some_and(|value| ["1", "true", "on", "yes", "y"].contains(&value.to_ascii_lowercase().as_str()))
}
