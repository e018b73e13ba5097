package web

import (
	"net/mail"
	"net/url"
	"strings"

	"github.com/labstack/echo/v4"
)

// ContactURL leads to the operator, or is empty if their contact is neither an email address nor a web page.
func (s *Site) ContactURL() string {
	contact := s.Privacy.Contact
	scheme, _, _ := strings.Cut(contact, ":")
	if (scheme == "https" || scheme == "http" || scheme == "mailto") && !strings.Contains(contact, " ") {
		return contact
	}
	if address, err := mail.ParseAddress(contact); err == nil {
		return "mailto:" + address.Address
	}
	return ""
}

// AbuseURL is where a visitor reports a match's pages, or empty if the operator has given no contact.
// A mail names the match, by an address that holds no secret and that the operator's search takes.
func (s *Site) AbuseURL(c echo.Context, match string) string {
	if s.Privacy.Contact == "" {
		return ""
	}
	link := s.ContactURL()
	switch {
	case link == "":
		return "/privacy#contact"
	case strings.HasPrefix(link, "mailto:") && !strings.Contains(link, "?"):
		return link + "?subject=" + url.QueryEscape(s.Base(c)+"/play/"+match)
	}
	return link
}
