//! Downloads a model from Hugging Face. A file gets its name only once it is whole and checked.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail, ensure};
use reqwest::header::RANGE;
use reqwest::{Client, Response, StatusCode, Url};
use serde::Deserialize;
use sha2::{Digest, Sha256};
use shared::wire::ByteCount;
use tokio::fs::{self, OpenOptions};
use tokio::io::AsyncWriteExt;

use super::source;
use crate::config::HubAccess;
use crate::model::transport;

const STALL_TIMEOUT: Duration = Duration::from_secs(300);
/// Broken connections in a row that brought nothing new.
const MAX_FRUITLESS_TRIES: u32 = 3;
const RETRY_WAIT: Duration = Duration::from_secs(1);
const REPORT_INTERVAL: Duration = Duration::from_millis(250);

/// The hub was reached, and will not give this model.
#[derive(Debug, thiserror::Error)]
#[error("Hugging Face answered {0}; check the name, and set HF_TOKEN if the model is gated")]
pub struct Refused(pub u16);

#[derive(Deserialize)]
pub struct HubFile {
    path: String,
    #[serde(default)]
    size: u64,
    lfs: Option<Checksum>,
}

#[derive(Deserialize)]
struct Checksum {
    oid: String,
}

pub struct Repository<'a> {
    access: &'a HubAccess,
    base: Url,
    client: Client,
    name: &'a str,
}

impl<'a> Repository<'a> {
    pub fn new(access: &'a HubAccess, name: &'a str) -> anyhow::Result<Self> {
        let base = Url::parse(&access.url).context("HF_ENDPOINT is not a URL")?;
        // Files are redirected to other hosts, and reqwest does not take the token along.
        let client = transport::client_for(&base).read_timeout(STALL_TIMEOUT).build()?;
        Ok(Self { access, base, client, name })
    }

    /// The files that make up the model, once it is clear that they may be downloaded.
    pub async fn files(&self, quantization: Option<&str>) -> anyhow::Result<Vec<HubFile>> {
        let listing = self.get(&format!("api/models/{}/tree/main", self.name), None).await?;
        let mut files: Vec<HubFile> = serde_json::from_str(&transport::text(listing).await)
            .context("Hugging Face's list of files cannot be read")?;
        let names = files.iter().map(|file| file.path.clone()).filter(|path| !path.contains('/'));
        let names: Vec<String> = names.collect();
        let picked = source::pick(&names, quantization)?;
        files.retain(|file| picked.contains(&file.path.as_str()));
        // A gated model lists its files to everyone.
        if let Some(largest) = files.iter().max_by_key(|file| file.size) {
            self.get(&self.route_of(largest), Some("0-0".into())).await?;
        }
        Ok(files)
    }

    /// Goes on from whatever an earlier call left in `folder`.
    pub async fn download(
        &self,
        files: &[HubFile],
        folder: &Path,
        report: impl Fn(ByteCount),
    ) -> anyhow::Result<Vec<PathBuf>> {
        fs::create_dir_all(folder).await?;
        let total = total_size(files);
        let mut before = 0;
        for file in files {
            let report = |done| report(ByteCount { done: before + done, total });
            self.download_one(file, folder, report).await.context(file.path.clone())?;
            before += file.size;
        }
        report(ByteCount { done: total, total });
        Ok(files.iter().map(|file| folder.join(&file.path)).collect())
    }

    async fn download_one(
        &self,
        file: &HubFile,
        folder: &Path,
        report: impl Fn(u64),
    ) -> anyhow::Result<()> {
        let whole = folder.join(&file.path);
        let part = folder.join(format!("{}.part", file.path));
        // What was there before counts only if a checksum will vouch for it.
        if file.lfs.is_none() {
            fs::write(&part, "").await?;
        } else if whole.exists() {
            fs::rename(&whole, &part).await?;
        }
        let length = || part.metadata().map_or(0, |metadata| metadata.len());
        let (mut furthest, mut fruitless) = (length(), 0);
        while length() < file.size {
            let Err(error) = self.append(file, &part, length(), &report).await else { break };
            fruitless = if length() > furthest { 0 } else { fruitless + 1 };
            furthest = furthest.max(length());
            if fruitless == MAX_FRUITLESS_TRIES || error.is::<Refused>() {
                return Err(error);
            }
            tokio::time::sleep(RETRY_WAIT).await;
        }
        let is_intact = match &file.lfs {
            Some(checksum) => sha256(part.clone()).await? == checksum.oid,
            None => length() == file.size,
        };
        if !is_intact {
            fs::remove_file(&part).await?;
            bail!("the download does not match its checksum and was deleted; try again");
        }
        Ok(fs::rename(part, whole).await?)
    }

    async fn append(
        &self,
        file: &HubFile,
        part: &Path,
        from: u64,
        report: &impl Fn(u64),
    ) -> anyhow::Result<()> {
        let range = (from > 0).then(|| format!("{from}-"));
        let mut response = self.get(&self.route_of(file), range).await?;
        let mut done = if response.status() == StatusCode::PARTIAL_CONTENT { from } else { 0 };
        let mut output = OpenOptions::new().create(true).append(true).open(part).await?;
        output.set_len(done).await?;
        let mut due = Instant::now();
        while done < file.size {
            let chunk = response.chunk().await.map_err(|error| anyhow!(transport::cause(error)))?;
            let chunk = chunk.context("the download ended early")?;
            output.write_all(&chunk).await?;
            // Otherwise the file's length may lag behind when the next try reads it.
            output.flush().await?;
            done += chunk.len() as u64;
            if Instant::now() >= due {
                report(done.min(file.size));
                due = Instant::now() + REPORT_INTERVAL;
            }
        }
        Ok(())
    }

    fn route_of(&self, file: &HubFile) -> String {
        format!("{}/resolve/main/{}", self.name, file.path)
    }

    async fn get(&self, route: &str, range: Option<String>) -> anyhow::Result<Response> {
        let mut url = self.base.clone();
        url.set_path(&format!("{}/{route}", self.base.path().trim_end_matches('/')));
        let mut request = self.client.get(url);
        if let Some(token) = &self.access.token {
            request = token.authorize(request);
        }
        if let Some(range) = range {
            request = request.header(RANGE, format!("bytes={range}"));
        }
        let response = request.send().await.map_err(|error| {
            anyhow!("Hugging Face could not be reached: {}", transport::cause(error))
        })?;
        let status = response.status().as_u16();
        ensure!(!matches!(status, 401 | 403 | 404 | 410 | 451), Refused(status));
        ensure!(response.status().is_success(), "Hugging Face answered {status}; try again later");
        Ok(response)
    }
}

pub fn total_size(files: &[HubFile]) -> u64 {
    files.iter().fold(0, |total, file| total.saturating_add(file.size))
}

async fn sha256(path: PathBuf) -> anyhow::Result<String> {
    tokio::task::spawn_blocking(move || {
        let (mut file, mut hasher) = (std::fs::File::open(path)?, Sha256::new());
        let mut buffer = vec![0; 1 << 20];
        while let length @ 1.. = file.read(&mut buffer)? {
            hasher.update(&buffer[..length]);
        }
        Ok(hex::encode(hasher.finalize()))
    })
    .await?
}
