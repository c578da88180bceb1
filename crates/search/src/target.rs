//! Which addresses may be read. Nothing here touches the network.

use std::net::{IpAddr, SocketAddr};

use app::Error;
use app::settings::Source;
use domain::guard::address::is_public;
use domain::material::Unreadable;
use url::{Host, Origin, Url};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Route {
    /// A name must still resolve to public addresses only.
    Public,
    /// The operator listed this origin, wherever it is.
    Listed,
}

/// The parser has already turned `0x7f.1`, `2130706433` and the like into plain addresses.
pub fn route(url: &Url, allowed: &[Origin]) -> Result<Route, Unreadable> {
    let has_login = !url.username().is_empty() || url.password().is_some();
    let address = match url.host() {
        _ if has_login || !matches!(url.scheme(), "http" | "https") => {
            return Err(Unreadable::Unsupported);
        }
        _ if allowed.contains(&url.origin()) => return Ok(Route::Listed),
        Some(Host::Domain(_)) => return Ok(Route::Public),
        Some(Host::Ipv4(address)) => IpAddr::V4(address),
        Some(Host::Ipv6(address)) => IpAddr::V6(address),
        None => return Err(Unreadable::Unsupported),
    };
    if is_public(address) { Ok(Route::Public) } else { Err(Unreadable::PrivateAddress) }
}

/// One private address spoils a name, since the connection may go to any of them.
pub fn are_public(resolved: &[SocketAddr]) -> bool {
    resolved.iter().all(|address| is_public(address.ip()))
}

pub fn allowed_origins(source: Source) -> app::Result<Vec<Origin>> {
    let origin = |text: &str| {
        let url = text.trim().parse::<Url>().ok();
        let bare = url.filter(|url| matches!(url.scheme(), "http" | "https") && url.path() == "/");
        bare.map(|url| url.origin()).ok_or_else(|| {
            Error::fatal(
                "LARKPILOT_PAGE_ORIGINS (--page-origins) must list origins with no path, as in https://wiki.corp.example,http://10.1.2.3:8080",
            )
        })
    };
    let listed = source.optional("LARKPILOT_PAGE_ORIGINS");
    listed.iter().flat_map(|listed| listed.split(',')).map(origin).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn routed(url: &str) -> Result<Route, Unreadable> {
        let listed = |_: &str| Some("https://wiki.corp.example, http://10.1.2.3:8080".to_owned());
        route(&url.parse().unwrap(), &allowed_origins(Source(&listed)).unwrap())
    }

    #[test]
    fn an_address_that_is_not_public_is_refused_however_it_is_spelled() {
        let v4 = "127.0.0.1 127.1 0x7f.1 2130706433 0177.0.0.1 ①②⑦.0.0.1 0.0.0.0 10.1.2.3 172.31.255.255 \
            192.168.1.1 169.254.0.1 100.64.0.1 224.0.0.1 255.255.255.255 10.1.2.3:8081";
        let v6 = "[::1] [::] [fe80::1] [fd00::1] [ff02::1] [::ffff:10.0.0.1] [::10.0.0.1] \
            [64:ff9b::10.0.0.1] [2002:a00:1::] [2001::1]";
        for host in v4.split_whitespace().chain(v6.split_whitespace()) {
            assert_eq!(
                routed(&format!("http://{host}/")),
                Err(Unreadable::PrivateAddress),
                "{host}"
            );
        }
        for host in ["172.32.0.1", "100.128.0.1", "[2400::1]", "[::ffff:9.0.0.1]", "a.example"] {
            assert_eq!(routed(&format!("https://{host}/")), Ok(Route::Public), "{host}");
        }
    }

    #[test]
    fn only_a_listed_origin_itself_is_excused() {
        assert_eq!(routed("http://10.1.2.3:8080/page"), Ok(Route::Listed));
        assert_eq!(routed("https://WIKI.corp.example:443/"), Ok(Route::Listed));
        assert_eq!(routed("http://wiki.corp.example/"), Ok(Route::Public));
        for url in ["file:///notes.txt", "ftp://a.example/", "https://me:word@wiki.corp.example/"] {
            assert_eq!(routed(url), Err(Unreadable::Unsupported), "{url}");
        }
    }

    #[test]
    fn one_private_address_spoils_a_name() {
        let [public, private] = ["9.0.0.1:0", "10.0.0.1:0"].map(|address| address.parse().unwrap());
        assert!(are_public(&[public]) && !are_public(&[public, private]));
    }
}
