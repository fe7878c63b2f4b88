// Package endpoint checks the addresses of the servers that a user names.
package endpoint

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// CheckPublic refuses an address that may hold a password or a key, since addresses are printed. It never quotes one.
func CheckPublic(address string) error {
	if strings.ContainsAny(address, "@?") {
		return errors.New("must hold no credentials or query: those go in LEAN_CTX_REMOTE_USER and LEAN_CTX_REMOTE_PASSWORD, LEAN_CTX_REMOTE_TOKEN or LEAN_CTX_EMBEDDER_KEY")
	}
	return nil
}

// Parse reads an http or https address, to which credentials may be sent. Its error continues a sentence about the address.
func Parse(address, example string, credentials bool) (*url.URL, error) {
	if err := CheckPublic(address); err != nil {
		return nil, err
	}
	u, err := url.Parse(strings.TrimRight(strings.TrimSpace(address), "/"))
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, errors.New("must look like " + example)
	case credentials && u.Scheme == "http" && !IsLoopback(u):
		return nil, fmt.Errorf("must use https: credentials would travel in the clear to %s", u.Host)
	}
	return u, nil
}

// IsLoopback reports whether an address names this machine, without asking DNS.
func IsLoopback(u *url.URL) bool {
	return u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
}
