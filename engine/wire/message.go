package wire

import "reflect"

// A Message has one field set, besides Question. Printed text is no message: it goes to the standard streams.
type Message struct {
	// Question is set if the server waits for an Answer.
	Question uint64 `json:",omitzero"`
	// Ready says that the journal's cells have been restored.
	Ready bool `json:",omitzero"`
	// Withdrawn ends the question of an Input, answered or not.
	Withdrawn uint64 `json:",omitzero"`

	Reply *Reply `json:",omitzero"`
	Entry *Entry `json:",omitzero"`
	Halt  *Halt  `json:",omitzero"`

	Display  *Display  `json:",omitzero"`
	Result   *Result   `json:",omitzero"`
	Clear    *Clear    `json:",omitzero"`
	Progress *Progress `json:",omitzero"`
	Page     *Page     `json:",omitzero"`
	Comm     *Comm     `json:",omitzero"`
	Input    *Input    `json:",omitzero"`
	Record   *Record   `json:",omitzero"`
	Load     *Load     `json:",omitzero"`
}

// Event returns the message's event, if it has one.
func (m *Message) Event() Event {
	for _, field := range reflect.ValueOf(m).Elem().Fields() {
		if field.Kind() == reflect.Pointer && !field.IsNil() {
			event, _ := field.Elem().Interface().(Event)
			return event
		}
	}
	return nil
}
