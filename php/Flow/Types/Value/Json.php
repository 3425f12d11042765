<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use DateInterval;
use DateTimeInterface;
use DateTimeZone;
use Dom\Node;
use DOMNode;
use Flow\Types\Exception\InvalidArgumentException;
use JsonException;
use JsonSerializable;
use Stringable;
use UnitEnum;

/** A JSON document, kept as the text it was given in. */
final class Json implements JsonSerializable, Stringable
{
    public function __construct(
        private readonly string $value,
    ) {
        if (!self::isValid($value)) {
            throw new InvalidArgumentException(sprintf('The text is not valid JSON (%s).', json_last_error_msg()));
        }
    }

    public static function isValid(string $value): bool
    {
        json_decode($value, true);

        return json_last_error() === JSON_ERROR_NONE;
    }

    public static function fromString(string $value): self
    {
        return new self($value);
    }

    /** @param array<array-key, mixed> $value */
    public static function fromArray(array $value): self
    {
        return self::encode($value);
    }

    /** @internal */
    public static function encode(mixed $value): self
    {
        try {
            return new self(Floats::unrounded(static fn(): string => self::text($value)));
        } catch (JsonException $cause) {
            throw new InvalidArgumentException("JSON cannot hold the value ({$cause->getMessage()}).", 0, $cause);
        }
    }

    /** The document as PHP values, with arrays for objects. */
    public function decode(): mixed
    {
        return json_decode($this->value, true, flags: JSON_BIGINT_AS_STRING);
    }

    /** @return array<array-key, mixed> */
    public function toArray(): array
    {
        /** @var mixed $document */
        $document = $this->decode();

        return is_array($document) ? $document : [$document];
    }

    public function isEqual(self $json): bool
    {
        return $this->value === $json->value;
    }

    public function toString(): string
    {
        return $this->value;
    }

    public function jsonSerialize(): mixed
    {
        return json_decode($this->value);
    }

    public function __toString(): string
    {
        return $this->value;
    }

    /** A document inside an array goes in as its text, since decoding it would round long numbers. */
    private static function text(mixed $value): string
    {
        if (!is_array($value)) {
            return $value instanceof self
                ? $value->value
                : json_encode(self::plain($value), JSON_THROW_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION);
        }

        $isList = array_is_list($value);
        $members = [];

        /** @var mixed $member */
        foreach ($value as $key => $member) {
            $members[] = ($isList ? '' : json_encode((string) $key, JSON_THROW_ON_ERROR) . ':') . self::text($member);
        }

        return $isList ? '[' . implode(',', $members) . ']' : '{' . implode(',', $members) . '}';
    }

    /** Left alone, json_encode() would expose the internals of these objects, or refuse them. */
    private static function plain(mixed $value): mixed
    {
        return match (true) {
            $value instanceof DateTimeInterface => Temporal::text($value),
            $value instanceof DateInterval => Temporal::intervalMicros($value),
            $value instanceof DateTimeZone => $value->getName(),
            $value instanceof UnitEnum => $value->name,
            $value instanceof StoredMarkup => (string) $value,
            $value instanceof DOMNode, $value instanceof Node => Markup::text($value),
            default => $value,
        };
    }
}
