//! Where this server is, and which of its addresses other people can use.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use reqwest::Url;

/// How the names of containers', virtual machines' and tunnels' interfaces begin.
const VIRTUAL_INTERFACES: [&str; 11] =
    ["docker", "br-", "veth", "virbr", "vmnet", "vbox", "lxc", "lxd", "tun", "utun", "tailscale"];

#[derive(Clone)]
pub struct Site {
    /// What `--host` said: an address or a name.
    pub host: String,
    pub bound: SocketAddr,
    /// It ends in a slash.
    pub public_url: Option<Url>,
}

impl Site {
    pub fn is_loopback(&self) -> bool {
        self.bound.ip().is_loopback()
    }

    /// The address for a browser on this machine.
    pub fn own_url(&self) -> String {
        let address = self.bound.ip();
        self.url_at(if address.is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { address })
    }

    /// The addresses for other machines, the likeliest first. A laptop's change as it moves.
    pub fn outside_urls(&self) -> Vec<String> {
        match (&self.public_url, self.bound.ip()) {
            (Some(url), _) if !names_this_machine(url) => vec![url.to_string()],
            (_, address) if address.is_loopback() => Vec::new(),
            (_, address) if address.is_unspecified() => {
                network_addresses().into_iter().map(|address| self.url_at(address)).collect()
            }
            (_, address) => vec![self.url_at(address)],
        }
    }

    /// The address to give to a class.
    pub fn best_url(&self) -> String {
        let public = self.public_url.as_ref().map(Url::to_string);
        public.or_else(|| self.outside_urls().into_iter().next()).unwrap_or_else(|| self.own_url())
    }

    /// A fragment reaches no log and no `Referer`.
    pub fn join_url(&self, code: &str) -> String {
        format!("{}#code={code}", self.best_url())
    }

    fn url_at(&self, address: IpAddr) -> String {
        format!("http://{}/", SocketAddr::new(address, self.bound.port()))
    }
}

pub fn names_this_machine(url: &Url) -> bool {
    let name = url.host_str().unwrap_or_default();
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name == "localhost" || address.is_ok_and(|it| it.is_loopback() || it.is_unspecified())
}

fn network_addresses() -> Vec<IpAddr> {
    let mut interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    interfaces.retain(|it| it.ip().is_ipv4() && !it.is_loopback() && !it.is_link_local());
    interfaces.sort_by_key(|interface| {
        let is_virtual = VIRTUAL_INTERFACES.iter().any(|start| interface.name.starts_with(start));
        (is_virtual, !interface.is_oper_up())
    });
    interfaces.iter().map(if_addrs::Interface::ip).collect()
}
