<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Closure;
use Flow\ETL\IO\Text\Lines;
use Iterator;

/**
 * Walks over JSON text that arrives in chunks, holding little more than the value at hand.
 * It finds where values end, and leaves it to json_decode() to judge what is inside them.
 *
 * @internal
 */
final class Cursor
{
    private int $position = 0;

    /** Where the value being taken starts in the buffer; the bytes before it may be dropped. */
    private ?int $kept = null;

    private int $dropped = 0;
    private ?Lines $lines = null;
    private int $countedTo = 0;
    private bool $hasStarted = false;

    /** @param ?Iterator<mixed, string> $chunks the text that follows the buffer */
    public function __construct(
        private string $buffer,
        private readonly ?Iterator $chunks = null,
        private readonly int $maxValueBytes = PHP_INT_MAX,
    ) {}

    /**
     * @param ?Closure(string): void $onRepeat is told of a name that gets a second, different value, which then wins
     * @return array<array-key, string> the text of each member of an array or object
     */
    public static function members(string $text, ?Closure $onRepeat = null): array
    {
        $cursor = new self($text);
        $closing = $cursor->accept('{') || !$cursor->accept('[') ? '}' : ']';
        $members = [];

        for ($more = !$cursor->accept($closing); $more; $more = $cursor->continues($closing)) {
            $key = $closing === '}' ? $cursor->name() : \count($members);
            $member = $cursor->take();

            if ($onRepeat !== null && ($members[$key] ?? $member) !== $member) {
                $onRepeat((string) $key);
            }

            $members[$key] = $member;
        }

        return $members;
    }

    /** The next byte that is not white space, or '' at the end. */
    public function peek(): string
    {
        do {
            $this->position += \strspn($this->buffer, JsonText::SPACE, $this->position);
        } while ($this->position >= \strlen($this->buffer) && $this->refill());

        return $this->buffer[$this->position] ?? '';
    }

    public function accept(string $byte): bool
    {
        $isNext = $this->peek() === $byte;
        $this->position += (int) $isNext;

        return $isNext;
    }

    /** Passes the comma or the closing bracket after a member, and tells whether another member follows. */
    public function continues(string $closing): bool
    {
        if ($this->accept(',')) {
            return true;
        }

        return $this->accept($closing) ? false : throw Fault::unexpected($this->peek(), "\",\" or \"{$closing}\"");
    }

    /** Passes a member's name and the colon after it. */
    public function name(): string
    {
        $text = $this->peek() === '"' ? $this->take() : throw Fault::unexpected($this->peek(), 'a name in quotes');
        /** @var ?string $name */
        $name = json_decode($text);

        if ($name === null) {
            throw Fault::syntax($text, json_last_error_msg());
        }

        return $this->accept(':') ? $name : throw Fault::unexpected($this->peek(), '":"');
    }

    /** The text of the next value. */
    public function take(): string
    {
        $this->peek();
        $this->kept = $this->position;
        $this->skip();
        $start = (int) $this->kept;
        $text = \substr($this->buffer, $start, $this->position - $start);
        $this->kept = null;

        return \strlen($text) > $this->maxValueBytes ? throw Fault::tooLong($this->maxValueBytes) : $text;
    }

    public function skip(): void
    {
        $first = $this->peek();

        match ($first) {
            '"' => $this->skipString(),
            '{', '[' => $this->skipContainer(),
            '', ',', ']', '}' => throw Fault::unexpected($first, 'a value'),
            default => $this->skipUntil(JsonText::SPACE . ',]}'),
        };
    }

    /** The line that the cursor is on, from 1. */
    public function line(): int
    {
        $this->countLines(min($this->position, \strlen($this->buffer)));

        return $this->lines->line ?? 1;
    }

    /** How many bytes the cursor has passed. */
    public function offset(): int
    {
        return $this->dropped + $this->position;
    }

    private function skipContainer(): void
    {
        $depth = 0;

        do {
            $byte = $this->skipUntil('"[]{}');

            if ($byte === '"') {
                $this->skipString();
            } else {
                $depth += match ($byte) {
                    '{', '[' => 1,
                    '' => throw Fault::cutOff(),
                    default => -1,
                };
                $this->position++;
            }
        } while ($depth > 0);
    }

    private function skipString(): void
    {
        $this->position++;

        while (($byte = $this->skipUntil('"\\')) === '\\') {
            $this->position += 2;
        }

        $this->position += $byte === '' ? throw Fault::cutOff() : 1;
    }

    /** @return string the byte that it stopped at, or '' at the end */
    private function skipUntil(string $bytes): string
    {
        do {
            // Before PHP 8.3, strcspn() also stops at a zero byte.
            $this->position += \strcspn($this->buffer, $bytes, $this->position);
            $byte = $this->buffer[$this->position] ?? '';
            $this->position += (int) ($byte === "\0");
        } while ($byte === "\0" || $byte === '' && $this->refill());

        return $byte;
    }

    private function refill(): bool
    {
        $chunks = $this->chunks;

        if ($this->hasStarted) {
            $chunks?->next();
        }

        $this->hasStarted = true;

        if ($chunks === null || !$chunks->valid()) {
            return false;
        }

        $dropped = $this->kept ?? \strlen($this->buffer);
        Decoder::assertRoomToGrow(\strlen($this->buffer) - $dropped, $this->maxValueBytes);
        $this->countLines($dropped);
        $this->buffer = \substr($this->buffer, $dropped);
        $this->buffer .= (string) $chunks->current();
        $this->dropped += $dropped;
        $this->position -= $dropped;
        $this->countedTo -= $dropped;
        $this->kept = $this->kept === null ? null : 0;

        return true;
    }

    private function countLines(int $end): void
    {
        if ($end > $this->countedTo) {
            ($this->lines ??= new Lines())->add(\substr($this->buffer, $this->countedTo, $end - $this->countedTo));
            $this->countedTo = $end;
        }
    }
}
