package load

import (
	"cmp"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"parlor/cmd/internal/wire"
)

// browserHeader is about what a phone's browser sends with every request.
const browserHeader = "User-Agent: Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0.0.0 Mobile Safari/537.36\r\n" +
	"Accept-Encoding: gzip, deflate, br\r\nAccept-Language: en-GB,en;q=0.9\r\nSec-Fetch-Site: same-origin\r\nSec-Fetch-Mode: cors\r\n"

var ownID = regexp.MustCompile(`&#34;you&#34;:\{&#34;playerId&#34;:&#34;([^&]+)`)

// phone is a bot's browser. It has connections, a cookie and a cache of its own.
type phone struct {
	*crowd
	dialNumber int
	sessions   tls.ClientSessionCache

	mu sync.Mutex
	// idle has the connections that carry no stream, or the only one of HTTP/2. The last is used first.
	idle   []connection
	header string
	cached map[string]bool
}

// connection is one that ends with the crowd.
type connection struct {
	*wire.Conn
	closeConn func()
}

func newPhone(c *crowd, dialNumber int) *phone {
	return &phone{
		crowd:      c,
		dialNumber: dialNumber,
		sessions:   tls.NewLRUClientSessionCache(1),
		header:     browserHeader,
		cached:     map[string]bool{},
	}
}

// open makes sure of so many idle connections. The caller holds mu.
func (p *phone) open(n int) error {
	for len(p.idle) == 0 || len(p.idle) < n && !p.HTTP2 {
		conn, closeConn, err := p.dial(p.dialNumber, p.sessions)
		if err != nil {
			return err
		}
		p.idle = append(p.idle, connection{conn, closeConn})
	}
	return nil
}

func (p *phone) takeLast() (last connection) {
	last = p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return last
}

// request is repeated until the answer is definite. With several connections it
// takes the one that has been idle longest, as requests that are made together would.
func (p *phone) request(r wire.Request, connections int) (res wire.Response, _ error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	r.Header += p.header
	err := p.retry(func() (err error) {
		err = p.open(connections)
		if err != nil {
			return err
		}
		if connections > 1 {
			p.idle = append(p.idle[1:], p.idle[0])
		}
		res, err = p.idle[len(p.idle)-1].Do(r)
		if err == nil && res.Status >= http.StatusBadGateway {
			err = unexpected(res.Status, res.Body)
		}
		if err != nil {
			p.record(func(seen *observations) { seen.Retries++ })
			p.takeLast().closeConn()
		}
		return err
	})
	if cookie, _, _ := strings.Cut(res.Cookie, ";"); cookie != "" {
		p.header = browserHeader + "Cookie: " + cookie + "\r\n"
	}
	return res, err
}

func (p *phone) post(r wire.Request) (status int, body []byte, err error) {
	r.Key = rand.Text()
	res, err := p.request(r, 1)
	return res.Status, res.Body, err
}

func (p *phone) get(path, header string, connections int) ([]byte, error) {
	res, err := p.request(wire.Request{Get: true, Path: path, Header: header}, connections)
	if err == nil && res.Status != http.StatusOK {
		err = fmt.Errorf("GET %s: status %d", path, res.Status)
	}
	return res.Body, err
}

// load gets a page, and all that it needs and the cache lacks.
func (p *phone) load(path string) (page []byte, err error) {
	page, err = p.get(path, "", 1)
	if err != nil {
		return nil, err
	}
	page = unpack(page)
	for todo := assetsOf(page); len(todo) > 0; todo = todo[1:] {
		if p.cached[todo[0]] {
			continue
		}
		p.cached[todo[0]] = true
		asset, err := p.get(todo[0], "", p.Connections)
		if err != nil {
			return nil, err
		}
		todo = append(todo, p.scripts.importsOf(todo[0], asset)...)
	}
	return page, nil
}

// join opens the link, sends its form, and loads the player's page.
func (p *phone) join(m Match, name string) (playerID string, _ error) {
	if _, err := p.load(m.JoinAll); err != nil {
		return "", err
	}
	form := wire.Request{
		Path: m.JoinAll,
		Form: true,
		Body: []byte("key=" + rand.Text() + "&name=" + strings.ReplaceAll(name, " ", "+")),
	}
	if res, err := p.request(form, 1); err != nil || res.Status != http.StatusSeeOther {
		return "", cmp.Or(err, fmt.Errorf("the form was answered with status %d", res.Status))
	}
	page, err := p.load("/play/" + m.ID)
	found := ownID.FindSubmatch(page)
	if found == nil {
		return "", cmp.Or(err, errors.New("the player's page names no player"))
	}
	return string(found[1]), nil
}

// subscribe opens a stream on an idle connection, and returns how to end it.
func (p *phone) subscribe(path string) (stream *wire.Stream, end func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err := p.open(1); err != nil {
		return nil, nil, err
	}
	conn := p.takeLast()
	stream, err = conn.Subscribe(path, p.header)
	if err != nil {
		conn.closeConn()
		return nil, nil, err
	}
	if !p.HTTP2 {
		return stream, conn.closeConn, nil
	}
	p.idle = append(p.idle, conn)
	return stream, stream.End, nil
}
