<?php

declare(strict_types=1);

namespace Flow\Tests\Parity;

use DateTimeInterface;
use Flow\Types\Type;

/** A generated value, with the text that shows it when a case fails. */
final class Part
{
    public function __construct(
        public readonly mixed $value,
        public readonly string $text,
    ) {}

    public static function constant(mixed $value): self
    {
        return new self($value, match (true) {
            is_string($value) => '"' . addcslashes($value, "\0..\37\"\\\177..\377") . '"',
            $value instanceof DateTimeInterface => "new DateTimeImmutable('{$value->format('Y-m-d H:i:s.u e')}')",
            $value instanceof Type => "type<{$value->toString()}>",
            default => preg_replace('/\s+/', ' ', var_export($value, true)),
        });
    }

    public static function dsl(string $function, self ...$arguments): self
    {
        return new self(
            ("Flow\\ETL\\DSL\\{$function}")(...array_column($arguments, 'value')),
            $function . self::brackets($arguments),
        );
    }

    /** @param list<self> $parts */
    public static function list(array $parts): self
    {
        return new self(array_column($parts, 'value'), '[' . implode(', ', array_column($parts, 'text')) . ']');
    }

    /** @param array<string, self> $parts */
    public static function map(array $parts): self
    {
        $members = array_map(static fn($key, self $part) => "'{$key}' => {$part->text}", array_keys($parts), $parts);

        return new self(array_map(static fn(self $part) => $part->value, $parts), '[' . implode(', ', $members) . ']');
    }

    public static function ref(string $column): self
    {
        return self::dsl('ref', self::constant($column));
    }

    public function then(string $method, self ...$arguments): self
    {
        return new self(
            $this->value->{$method}(...array_column($arguments, 'value')),
            $this->text . self::callText($method, $arguments),
        );
    }

    /** @param list<self> $arguments */
    public static function callText(string $method, array $arguments): string
    {
        return "->{$method}" . self::brackets($arguments);
    }

    private static function brackets(array $arguments): string
    {
        return '(' . implode(', ', array_column($arguments, 'text')) . ')';
    }
}
