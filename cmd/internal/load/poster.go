package load

import (
	"fmt"
	"net/http"

	"parlor/cmd/internal/wire"
)

// poster is one connection of the pool that a crowd's POSTs share.
type poster struct {
	*crowd
	dialNumber int
	conn       *wire.Conn
	closeConn  func()
}

func (p *poster) work() {
	for {
		select {
		case job := <-p.jobs:
			job(p)
		case <-p.ctx.Done():
			return
		}
	}
}

// post repeats a request until the server gives a definite answer, so that no
// move is left in doubt.
func (p *poster) post(r wire.Request) (status int, body []byte, err error) {
	err = p.retry(func() (err error) {
		if p.conn == nil {
			p.conn, p.closeConn, err = p.dial(p.dialNumber, nil)
		}
		if err == nil {
			status, body, err = p.conn.Post(r)
		}
		if err == nil && status >= http.StatusBadGateway {
			err = unexpected(status, body)
		}
		if err != nil {
			p.record(func(seen *observations) { seen.Retries++ })
			p.disconnect()
		}
		return err
	})
	return status, body, err
}

// disconnect also moves on, so that the next connection goes to another site.
func (p *poster) disconnect() {
	p.dialNumber++
	if p.conn != nil {
		p.closeConn()
		p.conn = nil
	}
}

// expect is post for a request that must succeed.
func (p *poster) expect(r wire.Request) ([]byte, error) {
	status, body, err := p.post(r)
	if err == nil && status != http.StatusOK {
		err = unexpected(status, body)
	}
	return body, err
}

func unexpected(status int, body []byte) error { return fmt.Errorf("status %d: %.200s", status, body) }
