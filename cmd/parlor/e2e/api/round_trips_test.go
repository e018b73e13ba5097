package api_test

import (
	"net/http"
	"path"
	"regexp"
	"strings"
	"testing"

	"parlor/cmd/parlor/internal/apptest"
	"parlor/http/games"
)

var (
	linkedFile   = regexp.MustCompile(`<(?:link|script) [^>]*(?:href|src)="(/[^"]+)"`)
	importedFile = regexp.MustCompile(`(?m)^import (?:[^;]* from )?"([^"]+)"`)
)

// coldPhone counts the requests that must wait for one another. It asks for all that it knows of at once.
type coldPhone struct {
	*apptest.Client
	cache map[string]bool
	trips []string
}

// open loads a page, and then its styles and scripts.
func (p *coldPhone) open(address string, headers ...string) {
	p.T.Helper()
	p.trips = append(p.trips, address)
	var wanted []string
	for _, found := range linkedFile.FindAllStringSubmatch(p.Get(address, "", headers...).OK().Body, -1) {
		wanted = append(wanted, found[1])
	}
	for len(wanted) > 0 {
		wanted = p.fetch(wanted)
	}
}

// fetch gets the files that the cache lacks, and returns what they import.
func (p *coldPhone) fetch(files []string) (imports []string) {
	p.T.Helper()
	var fetched []string
	for _, file := range files {
		if p.cache[file] {
			continue
		}
		r := p.Get(file, "").OK()
		p.cache[file] = strings.Contains(r.Header.Get("Cache-Control"), "max-age")
		fetched = append(fetched, file)
		for _, found := range importedFile.FindAllStringSubmatch(r.Body, -1) {
			imports = append(imports, path.Join(path.Dir(file), found[1]))
		}
	}
	if len(fetched) > 0 {
		p.trips = append(p.trips, strings.Join(fetched, " "))
	}
	return imports
}

func TestFromTheQRCodeToPlayingTakesFiveRoundTrips(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	for _, game := range games.All.MatchNames() {
		for _, look := range []obj{{}, {"accent": "#1a6fd0", "sponsor": "Acme"}} {
			m := s.NewMatch(obj{"name": "Friday", "game": game})
			s.Post(m.API("/branding"), m.Token, look).OK()
			phone := &coldPhone{Client: s.Client, cache: map[string]bool{}}
			scanned := "/join/" + m.Code
			phone.open(scanned)

			phone.trips = append(phone.trips, "the form")
			joined := s.Post(scanned, "", "name=Ada", "Content-Type", "application/x-www-form-urlencoded").Is(http.StatusSeeOther)
			cookie, _, _ := strings.Cut(joined.Header.Get("Set-Cookie"), ";")
			phone.open(joined.Header.Get("Location"), "Cookie", cookie)

			phone.trips = append(phone.trips, "the stream")
			if len(phone.trips) != 5 {
				t.Errorf("%s with %v takes %d round trips:\n%s", game, look, len(phone.trips), strings.Join(phone.trips, "\n"))
			}
		}
	}
}

func TestABodyAloneNamesTheFilesOfItsPage(t *testing.T) {
	t.Parallel()
	s := apptest.NewServer(t)
	folder := s.Get("/", "", "Parlor-Fragment", "1").OK().Header.Get("Parlor-Assets")
	s.Get("/", "").OK(`src="` + folder + `page.js"`)
}
