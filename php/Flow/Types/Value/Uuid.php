<?php

declare(strict_types=1);

namespace Flow\Types\Value;

use Flow\Types\Exception\InvalidArgumentException;
use JsonSerializable;
use Stringable;

final class Uuid implements JsonSerializable, Stringable
{
    private readonly string $text;

    public function __construct(string|Stringable $value)
    {
        $this->text = strtolower((string) $value);

        if (!self::isValid($this->text)) {
            throw new InvalidArgumentException(sprintf('%s is not a UUID.', Preview::of((string) $value)));
        }
    }

    public static function isValid(string $value): bool
    {
        return preg_match('/^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/Di', $value) === 1;
    }

    public static function fromString(string $value): self
    {
        return new self($value);
    }

    public static function fromBytes(string $bytes): self
    {
        return new self((string) preg_replace('/^(.{8})(.{4})(.{4})(.{4})/', '$1-$2-$3-$4-', bin2hex($bytes)));
    }

    public function toBytes(): string
    {
        return (string) hex2bin(str_replace('-', '', $this->text));
    }

    public function isEqual(self $type): bool
    {
        return $this->text === $type->text;
    }

    public function toString(): string
    {
        return $this->text;
    }

    public function jsonSerialize(): string
    {
        return $this->text;
    }

    public function __toString(): string
    {
        return $this->text;
    }
}
