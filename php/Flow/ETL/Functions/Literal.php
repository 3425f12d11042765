<?php

declare(strict_types=1);

namespace Flow\ETL\Functions;

use DateTimeInterface;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Column\Physical;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\TypeDetector;
use Flow\Types\Types;
use Flow\Types\Value\Floats;
use Stringable;
use UnitEnum;

/** What `lit()` returns: the same value in every row. */
final class Literal extends BuiltinFunction
{
    /** @internal Whether it is a string given without `lit()`, which the user has not been warned of. */
    public bool $isBareText = false;

    /**
     * The planner fills in `$type`, which is bare, and `$physical`. Until then the value can be anything, such as a
     * callable.
     *
     * @internal
     */
    public function __construct(
        public readonly mixed $value,
        private readonly ?Type $type = null,
        /** @internal */
        public readonly mixed $physical = null,
    ) {}

    /** @internal */
    public static function ofPhysical(Type $type, mixed $physical): self
    {
        return new self($physical === null ? null : Physical::toValue($type, $physical), $type, $physical);
    }

    /**
     * An option that may be given bare or as a literal.
     *
     * @internal
     * @template T of object
     * @param class-string<T> $class
     * @return T
     */
    public static function option(object $given, string $class): object
    {
        /** @var scalar|array<array-key, mixed>|object|null $value */
        $value = $given instanceof self ? $given->value : $given;

        return $value instanceof $class
            ? $value
            : throw new InvalidArgumentException("Expected a {$class}, but got " . self::print($value) . '.');
    }

    public function settle(): self
    {
        if ($this->type !== null) {
            return $this;
        }

        // A definition maps the type to one that a column can have, or refuses it.
        $type = (new Definition('literal', TypeDetector::detect($this->value)))->type();

        /** @var mixed $value */
        $value = $this->value === null ? null : $type->cast($this->value);

        return new self(
            $this->value,
            $type,
            $value === null || is_scalar($value) ? $value : Physical::fromValue($type, $value),
        );
    }

    public function evaluate(Batch $batch): array
    {
        return array_fill(0, $batch->count, $this->physical);
    }

    public function returns(): Type
    {
        if ($this->type === null) {
            return $this->settle()->returns();
        }

        return $this->physical === null ? Types::optional($this->type) : $this->type;
    }

    public function resolved(): bool
    {
        return $this->type !== null;
    }

    public function children(): array
    {
        return [];
    }

    public function withChildren(array $children): static
    {
        return $this;
    }

    public function toString(): string
    {
        return self::print($this->value);
    }

    private static function print(mixed $value): string
    {
        return match (true) {
            $value === null => 'NULL',
            is_bool($value) => $value ? 'true' : 'false',
            is_int($value) => (string) $value,
            is_float($value) => Floats::literal($value),
            is_string($value) => "'" . strtr($value, ["'" => "''", "\n" => '\n', "\r" => '\r']) . "'",
            is_array($value) => '[' . implode(', ', array_map(self::print(...), $value)) . ']',
            $value instanceof DateTimeInterface => self::print(str_replace(
                ['T00:00:00.000000+00:00', '.000000'],
                '',
                $value->format('Y-m-d\TH:i:s.uP'),
            )),
            $value instanceof UnitEnum => Expressions::shortName($value) . "::{$value->name}",
            $value instanceof Stringable => self::print((string) $value),
            default => get_debug_type($value),
        };
    }
}
