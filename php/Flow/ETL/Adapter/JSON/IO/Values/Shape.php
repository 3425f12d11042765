<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Values;

use Flow\ETL\Adapter\JSON\IO\Records\Cursor;
use stdClass;

/** @internal The values seen at one place in the sampled records, and at the places inside them. */
final class Shape
{
    /** Objects with more names than this use them as data, so they are not told apart. */
    public const MAX_FIELDS = 256;

    /** Deeper values stay json, which keeps a type within what Parquet and Floe files nest. */
    private const MAX_DEPTH = 16;

    private const REGIONAL_DATE = '~^\d\d?([./ -])(?:\d\d?|[A-Z][a-z]{2})\1(?:19|20)\d\d\b~';

    public ?self $element = null;

    /** Takes the place of the fields once they are too many. */
    public ?self $anyField = null;

    /** @var array<array-key, self> */
    public array $fields = [];

    /** @var array<int, int> by kind */
    private array $counts = [];

    private ?Digits $digits = null;

    public function __construct(
        private readonly int $depth = 0,
    ) {}

    /** @param non-empty-array<array-key, self> $shapes of one depth */
    public static function merged(array $shapes): self
    {
        $merged = new self(array_values($shapes)[0]->depth);

        foreach ($shapes as $shape) {
            $merged->absorb($shape);
        }

        return $merged;
    }

    /** A value from json_decode(), known to have lost no digits. */
    public function add(mixed $value): void
    {
        $kind = match (true) {
            \is_string($value) => match (true) {
                \is_numeric($value) => $this->quotedNumber($value),
                // One other text settles that these are not all dates, and spares the pattern from then on.
                isset($this->counts[Tally::TEXT]) || \preg_match(self::REGIONAL_DATE, $value) !== 1 => Tally::TEXT,
                default => Tally::REGIONAL_DATE,
            },
            \is_int($value) => \abs($value) < Numbers::EXACT_INTEGERS
                ? Tally::INTEGER
                : Tally::kindOfNumber((string) $value),
            \is_float($value) => \is_finite($value) ? Tally::FLOAT : Tally::FRACTION_BEYOND_FLOAT,
            \is_bool($value) => Tally::BOOLEAN,
            $value === null => Tally::NULL,
            default => \is_array($value) ? Tally::ARRAY : Tally::OBJECT,
        };
        $this->counts[$kind] = ($this->counts[$kind] ?? 0) + 1;

        if ((\is_array($value) || $value instanceof stdClass) && $this->depth < self::MAX_DEPTH) {
            /** @var mixed $member */
            foreach ((array) $value as $name => $member) {
                ($value instanceof stdClass ? $this->field($name) : $this->element())->add($member);
            }
        }
    }

    public function addText(string $text): void
    {
        if (str_contains('"tfn', $text[0])) {
            $this->add(json_decode($text));

            return;
        }

        $kind = ['[' => Tally::ARRAY, '{' => Tally::OBJECT][$text[0]] ?? Tally::kindOfNumber($text);
        $this->counts[$kind] = ($this->counts[$kind] ?? 0) + 1;

        if ($kind < Tally::ARRAY) {
            ($this->digits ??= new Digits())->add($text);
        } elseif ($this->depth < self::MAX_DEPTH) {
            foreach (Cursor::members($text) as $name => $member) {
                ($kind === Tally::ARRAY ? $this->element() : $this->field($name))->addText($member);
            }
        }
    }

    /** @param array<int, mixed> $place as the extension's sampler gives it */
    public function addCounted(array $place): void
    {
        /** @var array{list<array{string, int}>, ?array<int, mixed>, list<array{string, array<int, mixed>}>} $place */
        [$standIns, $element, $fields] = $place;

        foreach ($standIns as [$text, $count]) {
            $one = new self(self::MAX_DEPTH);
            $one->addText($text);
            $one->counts = array_fill_keys(array_keys($one->counts), $count);
            $this->absorb($one);
        }

        if ($element !== null && $this->depth < self::MAX_DEPTH) {
            $this->element()->addCounted($element);
        }

        foreach ($this->depth < self::MAX_DEPTH ? $fields : [] as [$name, $field]) {
            $this->field($name)->addCounted($field);
        }
    }

    private function absorb(self $other): void
    {
        foreach ($other->counts as $kind => $count) {
            $this->counts[$kind] = ($this->counts[$kind] ?? 0) + $count;
        }

        if ($other->digits !== null) {
            ($this->digits ??= new Digits())->absorb($other->digits);
        }

        if ($other->element !== null) {
            $this->element()->absorb($other->element);
        }

        if ($other->anyField !== null) {
            $this->mergeFields()->absorb($other->anyField);
        }

        foreach ($other->fields as $name => $field) {
            $this->field($name)->absorb($field);
        }
    }

    /** Whether only addText() could tell enough about the numbers here or further inside. */
    public function needsDigits(): bool
    {
        foreach ([$this->element, $this->anyField, ...array_values($this->fields)] as $inner) {
            if ($inner?->needsDigits() === true) {
                return true;
            }
        }

        return $this->tally()->needsDigits();
    }

    public function tally(): Tally
    {
        return new Tally($this->counts, $this->digits ?? new Digits());
    }

    private function quotedNumber(string $number): int
    {
        ($this->digits ??= new Digits())->add($number);

        return Tally::QUOTED_NUMBER;
    }

    private function element(): self
    {
        return $this->element ??= new self($this->depth + 1);
    }

    private function field(int|string $name): self
    {
        if ($this->anyField === null && !isset($this->fields[$name]) && \count($this->fields) >= self::MAX_FIELDS) {
            $this->mergeFields();
        }

        return $this->anyField ?? ($this->fields[$name] ??= new self($this->depth + 1));
    }

    private function mergeFields(): self
    {
        $this->anyField ??= new self($this->depth + 1);

        foreach ($this->fields as $field) {
            $this->anyField->absorb($field);
        }

        $this->fields = [];

        return $this->anyField;
    }
}
