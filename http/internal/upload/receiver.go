package upload

import (
	"bytes"
	"time"

	"github.com/labstack/echo/v4"

	"parlor/domain"
	"parlor/http/internal/web"
)

// Receiver takes one kind of upload through the site's gate, and throttles each address.
type Receiver struct {
	site     *web.Site
	rules    Rules
	throttle *web.Throttle
}

// Rules say what a Receiver takes.
type Rules struct {
	// An address may send Burst files at once, and then one in each period of Every.
	Burst int
	Every time.Duration
	// TooFast refuses an address that has sent too many.
	TooFast error
	// Packed says that even a small file may unpack into much work, as a picture does.
	Packed bool
	// Read takes the file from a request.
	Read func(echo.Context) ([]byte, error)
}

// ListRules are the rules for lists of at most maxBytes.
func ListRules(maxBytes int) Rules {
	const every = 5 * time.Second
	return Rules{
		Burst:   200,
		Every:   every,
		TooFast: domain.SlowDown(every, "refusal.listRate"),
		Read:    func(c echo.Context) ([]byte, error) { return ReadFile(c, maxBytes) },
	}
}

// NewReceiver returns a receiver with an allowance of its own.
func NewReceiver(site *web.Site, rules Rules) *Receiver {
	return &Receiver{site: site, rules: rules, throttle: web.NewThrottle(rules.Burst, rules.Every)}
}

// Receive reads a request's file once it is admitted, and decodes it in its turn. The
// route's Guard must have checked that the sender runs the room in the path.
func Receive[T any](r *Receiver, c echo.Context, decode func(file []byte) (T, error)) (T, error) {
	var none, decoded T
	if !r.throttle.Charge(r.site.Address(c), r.site.Engine.Now()) {
		return none, r.rules.TooFast
	}
	err := r.receive(c, func(file []byte) (err error) {
		decoded, err = decode(file)
		return err
	})
	if err != nil {
		r.RefundIfBusy(c, err)
		return none, err
	}
	return decoded, nil
}

func (r *Receiver) receive(c echo.Context, decode func(file []byte) error) error {
	job := r.site.NewJob(c, c.Param("id"))
	if err := r.site.AdmitBody(c, job); err != nil {
		return err
	}
	file, err := r.rules.Read(c)
	if err != nil {
		return err
	}
	zipped := bytes.HasPrefix(file, []byte("PK\x03\x04"))
	job.Large = r.rules.Packed || zipped || len(file) > web.SmallBytes
	return r.site.Work(c, job, func() error { return decode(file) })
}

// RefundIfBusy gives an address its upload back if err tells it to try again.
func (r *Receiver) RefundIfBusy(c echo.Context, err error) {
	r.throttle.RefundIfBusy(r.site.Address(c), r.site.Engine.Now(), err)
}
