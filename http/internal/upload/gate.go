package upload

import (
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
	"parlor/projections/admission"
)

// Gate bounds the work that one kind of upload makes. It throttles each
// address, and has one file at a time decoded.
type Gate struct {
	site     *web.Site
	rules    Rules
	throttle *web.Throttle
	queue    *admission.Queue
}

// Rules say what a Gate lets through.
type Rules struct {
	// An address may send Burst files at once, and then one in each period of Every.
	Burst int
	Every time.Duration
	// Waiting is how many files, from all addresses, wait while one is decoded.
	Waiting int
	// TooFast refuses an address that has sent too many, and Busy a file that finds the queue full.
	TooFast error
	Busy    error
	// Read takes the file from a request.
	Read func(echo.Context) ([]byte, error)
}

// ListRules are the rules for lists of at most maxBytes.
func ListRules(maxBytes, waiting int) Rules {
	const every = 5 * time.Second
	return Rules{
		Burst:   200,
		Every:   every,
		Waiting: waiting,
		TooFast: domain.SlowDown(every, "refusal.listRate"),
		Busy:    domain.Refuse(domain.Unavailable, "refusal.listsBusy"),
		Read:    func(c echo.Context) ([]byte, error) { return ReadFile(c, maxBytes) },
	}
}

// NewGate returns a gate with an allowance and a queue of its own.
func NewGate(site *web.Site, rules Rules) *Gate {
	return &Gate{
		site:     site,
		rules:    rules,
		throttle: web.NewThrottle(rules.Burst, rules.Every),
		queue:    admission.New(admission.Limits{Running: 1, Waiting: rules.Waiting}, rules.Busy),
	}
}

// Receive reads a request's file, waits for its turn, and decodes it. The route's
// Guard must have checked the sender.
func Receive[T any](g *Gate, c echo.Context, decode func(file []byte) (T, error)) (T, error) {
	var none T
	if !g.throttle.Charge(g.site.Address(c), g.site.Engine.Now()) {
		return none, g.rules.TooFast
	}
	file, err := g.rules.Read(c)
	if err != nil {
		return none, err
	}
	if err := g.queue.Enter(web.Context(c)); err != nil {
		g.RefundIfBusy(c, err)
		return none, err
	}
	defer g.queue.Leave()
	return decode(file)
}

// RefundIfBusy gives an address its upload back if err tells it to try again.
func (g *Gate) RefundIfBusy(c echo.Context, err error) {
	g.throttle.RefundIfBusy(g.site.Address(c), g.site.Engine.Now(), err)
}
