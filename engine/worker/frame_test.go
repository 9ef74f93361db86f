package worker

import (
	"bytes"
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/basinbook/basinbook/engine/wire"
)

// Whatever is printed between frames, and however reads cut it all up, both come out as they went in.
func TestFramesSurviveAnyReads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var stream, want bytes.Buffer
		w := frameWriter{pipe: &stream, marker: newMarker(), kind: messageFrame}
		for range rapid.IntRange(0, 6).Draw(t, "messages") {
			printed := append(rapid.SliceOf(rapid.Byte()).Draw(t, "printed"), w.marker[:rapid.IntRange(0, 3).Draw(t, "lookalike")]...)
			payload := strings.Repeat("é", rapid.IntRange(0, 5000).Draw(t, "size")) + "\n"
			stream.Write(printed)
			_, _ = w.Write([]byte(payload))
			want.WriteString(string(printed) + "<" + payload + ">")
		}

		var got, data, message []byte
		for stream.Len() > 0 {
			data = append(data, stream.Next(rapid.IntRange(1, 3000).Draw(t, "read"))...)
			for {
				kind, payload, size := cutFrame(data, w.marker)
				if size == 0 {
					break
				}
				switch data = data[size:]; {
				case kind == plain:
					got = append(got, payload...)
				case payload[len(payload)-1] != '\n':
					message = append(message, payload...)
				default:
					got, message = append(got, "<"+string(message)+string(payload)+">"...), nil
				}
			}
		}
		if string(got) != want.String() {
			t.Fatalf("got %q, want %q", got, want.String())
		}
	})
}

func TestTextIsValidAndNeverSplitsACharacter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SliceOf(rapid.SampledFrom([]string{"a", "é", "世", "🙂", "\xff", "\xe4\xb8", "\x80"})).Draw(t, "pieces")
		printed := strings.Join(pieces, "")
		var got string
		stream := text{out: &outlet{handle: func(e wire.Event) {
			if got += e.(wire.Stream).Text; !utf8.ValidString(got) {
				t.Fatalf("invalid text %q", got)
			}
		}}}
		for rest := bytes.NewBufferString(printed); rest.Len() > 0; stream.flush() {
			stream.add(rest.Next(rapid.IntRange(1, 5).Draw(t, "read")))
		}
		if stream.flushAll(); got != string([]rune(printed)) {
			t.Fatalf("%q came out as %q", printed, got)
		}
	})
}

// The properties are tried on the same cases in every run, unless -rapid.seed names others.
var _ = flag.Set("rapid.seed", "1")
