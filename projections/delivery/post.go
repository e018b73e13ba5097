package delivery

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"parlor/domain/webhook"
)

const (
	// Timeout bounds one try.
	Timeout       = 10 * time.Second
	maxReplyBytes = 16 << 10
)

// MessageID is the same in every try of a message.
func MessageID(hook, key string) string { return "msg_" + hook + "_" + key }

// post makes one try. Its errors hold the URL, so only their kind is passed on.
func (c *Courier) post(ctx context.Context, h webhook.Hook, m webhook.Message, body []byte) webhook.Report {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, h.URL, bytes.NewReader(body))
	if err == nil && h.Format == webhook.Standard {
		err = sign(req.Header, h.Secret, MessageID(h.ID, m.Key), c.Engine.Now(), body)
	}
	if err != nil {
		return webhook.Report{Outcome: webhook.Blocked}
	}
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("User-Agent", "Parlor")
	reply, err := c.client(req.URL.Scheme).Do(req)
	if errors.Is(err, errBlocked) {
		return webhook.Report{Outcome: webhook.Blocked}
	} else if err != nil {
		return webhook.Report{Outcome: webhook.Unreachable}
	}
	defer func() { _ = reply.Body.Close() }()
	report := webhook.Report{Outcome: webhook.Refused, Status: reply.StatusCode}
	status := reply.StatusCode
	switch {
	case status/100 == 2:
		report.Outcome = webhook.Delivered
	case status == http.StatusGone,
		status == http.StatusNotFound && h.Format != webhook.Standard,
		status == http.StatusForbidden && h.Format == webhook.Slack:
		report.Outcome = webhook.Gone
	default:
		report.Wait = waitOf(reply, c.Engine.Now())
	}
	return report
}

// client uses no proxy, follows no redirect, and checks each address as it dials.
func (c *Courier) client(scheme string) *http.Client {
	dialer := net.Dialer{
		Timeout: Timeout,
		Control: func(_, address string, _ syscall.RawConn) error {
			to, err := netip.ParseAddrPort(address)
			if err != nil {
				return errBlocked
			}
			return c.Guard.Check(scheme, to)
		},
	}
	return &http.Client{
		Timeout:       Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DialContext:            dialer.DialContext,
			DisableKeepAlives:      true,
			TLSHandshakeTimeout:    Timeout,
			MaxResponseHeaderBytes: maxReplyBytes,
		},
	}
}

func sign(header http.Header, secret, id string, now time.Time, body []byte) error {
	signer, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return err
	}
	signature, err := signer.Sign(id, now, body)
	header.Set("Webhook-Id", id)
	header.Set("Webhook-Timestamp", strconv.FormatInt(now.Unix(), 10))
	header.Set("Webhook-Signature", signature)
	return err
}

// waitOf reads Retry-After, as seconds or a date, or else Discord's retry_after.
func waitOf(reply *http.Response, now time.Time) time.Duration {
	header := reply.Header.Get("Retry-After")
	if date, err := http.ParseTime(header); err == nil {
		return date.Sub(now)
	}
	var body struct {
		Seconds float64 `json:"retry_after"`
	}
	if json.Unmarshal([]byte(header), &body.Seconds) != nil && reply.StatusCode == http.StatusTooManyRequests {
		_ = json.NewDecoder(io.LimitReader(reply.Body, maxReplyBytes)).Decode(&body) // Without it the backoff counts.
	}
	return time.Duration(min(max(body.Seconds, 0), webhook.Life.Seconds()) * float64(time.Second))
}
