// Package templates holds Parlor's HTML, CSS and scripts, embedded in the
// binary. Styles are minified once, and scripts are served without their comments.
package templates

import (
	"embed"
	"io"

	"parlor/templates/locale"
)

//go:embed pages
var pages embed.FS

// Part is a named template with its data. All the files under pages/ make one
// set, so any template can use any other. A part without a name draws nothing.
type Part struct {
	Name string
	// Data is a struct of whoever names the template.
	Data any
}

// Page is a part in the site's layout.
type Page struct {
	Title string
	Body  Part
	// Styles and Scripts name files under static/, beyond those of every page.
	Styles  []string
	Scripts []string
	// Next has the files of the page that usually follows. They are fetched while this one is read.
	Next Files
	// Wide gives the body more room. Bare leaves out the header and the footer.
	Wide bool
	Bare bool
	// Class is set on the root element.
	Class   string
	Live    Live
	Preview Preview
	// Language is a tag. Where a server leaves it empty, the request's is used.
	Language string
	// EnglishOnly marks a page that is not translated.
	EnglishOnly bool
	// Placeholders says that some of its names may be erased, so that what stands for them needs wording.
	Placeholders bool
	// Abuse is where to report a page that shows a host's texts, or empty.
	Abuse string
	// Links are what the games add to the header.
	Links []Link
	// Head is added to the document's head.
	Head Part
}

// Files names a page's styles and scripts.
type Files struct {
	Styles  []string
	Scripts []string
}

// Link is an entry in the site's header.
type Link struct {
	Path string
	// Label is a message's id.
	Label string
	// Account is set on the link to an account: its id, or "" if nobody is logged in.
	// It tells scripts whose drafts they may keep.
	Account *string
}

// Include adds the styles and scripts that another page needs, and returns that
// page's body to be placed within this one's.
func (p *Page) Include(inner Page) Part {
	p.Styles = append(p.Styles, inner.Styles...)
	p.Scripts = append(p.Scripts, inner.Scripts...)
	return inner.Body
}

// Preview is what a chat app shows of a link to the page. Image is a whole URL, or empty.
type Preview struct {
	Title       string
	Description string
	Image       string
}

// Live makes a page follow a view.
type Live struct {
	// URL is the view's path, below which are /stream and /poll.
	URL string
	// Version and RemainingMs are those of the view that the page was made from.
	Version     int64
	RemainingMs int64
	// Scripted pages draw each view themselves, on the "live:view" event. The
	// others fetch their body again whenever the version rises.
	Scripted bool
}

// Render writes the whole document.
func (p Page) Render(w io.Writer) error { return p.write(w, Part{Name: "layout", Data: p}) }

// RenderBody writes the page without the layout.
func (p Page) RenderBody(w io.Writer) error { return p.write(w, p.Body) }

func (p Page) write(w io.Writer, part Part) error {
	set := setIn(p.Language)
	if !p.Placeholders {
		return set.ExecuteTemplate(w, part.Name, part.Data)
	}
	html, err := renderPart(set, part)
	if err != nil {
		return err
	}
	_, err = io.WriteString(w, locale.Named(p.Language).WordPlaceholders(string(html)))
	return err
}
