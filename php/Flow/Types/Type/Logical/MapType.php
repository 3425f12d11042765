<?php

declare(strict_types=1);

namespace Flow\Types\Type\Logical;

use Flow\Types\Exception\CastingException;
use Flow\Types\Exception\InvalidArgumentException;
use Flow\Types\Type;
use Flow\Types\Type\BaseType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\StringType;

final class MapType extends BaseType
{
    private readonly IntegerType|StringType $key;

    /**
     * @param array<array-key, Type> $members set by a reader that inferred the map from objects: the names that it saw,
     *     which a value may lack, each with its own type. The type still equals any other map of its keys and values.
     */
    public function __construct(
        Type $key,
        private readonly Type $value,
        /** @internal */
        public readonly array $members = [],
    ) {
        if (!$key instanceof IntegerType && !$key instanceof StringType) {
            throw new InvalidArgumentException("The keys of a map are integer or string, not {$key->toString()}.");
        }

        $this->key = $key;
        $this->nest([$value]);
    }

    public function key(): IntegerType|StringType
    {
        return $this->key;
    }

    public function value(): Type
    {
        return $this->value;
    }

    public function isValid(mixed $value): bool
    {
        return (
            is_array($value)
            && $this->acceptsKeys($value)
            && count(array_filter($value, $this->value->isValid(...))) === count($value)
        );
    }

    /** @return array<array-key, mixed> */
    public function cast(mixed $value): array
    {
        $entries = ArrayType::read($value, $this);

        if (!$this->acceptsKeys($entries)) {
            throw new CastingException($value, $this, 'a key is not an integer');
        }

        return array_map($this->value->cast(...), $entries);
    }

    public function toString(): string
    {
        return "map<{$this->key->toString()}, {$this->value->toString()}>";
    }

    public function normalize(): array
    {
        return ['type' => 'map', 'key' => $this->key->normalize(), 'value' => $this->value->normalize()];
    }

    /**
     * PHP turns the key "1" into 1, so a map of strings must take both kinds.
     *
     * @param array<array-key, mixed> $entries
     */
    private function acceptsKeys(array $entries): bool
    {
        return $this->key instanceof StringType || array_filter(array_keys($entries), is_string(...)) === [];
    }
}
