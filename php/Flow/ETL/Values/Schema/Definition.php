<?php

declare(strict_types=1);

namespace Flow\ETL\Values\Schema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\Types\Type;
use Flow\Types\Type\Check;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\OptionalType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\ArrayType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\UnionType;
use Flow\Types\TypeFactory;
use Flow\Types\Types;

/** One column of a schema. */
final class Definition
{
    private readonly Type $type;
    private readonly bool $nullable;

    /** Null if empty, so that `==` agrees with `isSame()`. */
    private readonly ?Metadata $metadata;

    /** An optional type makes the column nullable. */
    public function __construct(
        private readonly string $name,
        Type $type,
        bool $nullable = false,
        ?Metadata $metadata = null,
    ) {
        $this->type = self::stored(Types::bare($type));
        $this->nullable = $nullable || Types::isNullable($type);
        $this->metadata = $metadata?->isEmpty() === false ? $metadata : null;
    }

    /** @param array<array-key, mixed> $definition as `normalize()` gives it */
    public static function fromArray(array $definition): self
    {
        /** @var array{ref: mixed, type: mixed, nullable: mixed, metadata: mixed} $definition */
        $definition += ['ref' => null, 'type' => null, 'nullable' => false, 'metadata' => []];

        if (!is_string($definition['ref']) || !is_bool($definition['nullable']) || !is_array($definition['metadata'])) {
            throw new InvalidArgumentException(
                'A definition needs "ref" (a string) and "type", and may have "nullable" (a boolean) and "metadata" (an array).',
            );
        }

        return new self(
            $definition['ref'],
            TypeFactory::fromArray($definition['type']),
            $definition['nullable'],
            Metadata::fromArray($definition['metadata']),
        );
    }

    public function name(): string
    {
        return $this->name;
    }

    /** Never optional: see `isNullable()`. */
    public function type(): Type
    {
        return $this->type;
    }

    public function isNullable(): bool
    {
        return $this->nullable;
    }

    public function metadata(): Metadata
    {
        return $this->metadata ?? Metadata::empty();
    }

    public function makeNullable(bool $nullable = true): self
    {
        return new self($this->name, $this->type, $nullable, $this->metadata);
    }

    /** @internal */
    public function withType(Type $type, bool $nullable): self
    {
        return new self($this->name, $type, $nullable, $this->metadata);
    }

    public function rename(string $newName): self
    {
        return new self($newName, $this->type, $this->nullable, $this->metadata);
    }

    /** @param scalar|array<array-key, mixed> $value */
    public function addMetadata(string $key, int|string|bool|float|array $value): self
    {
        return $this->setMetadata($this->metadata()->add($key, $value));
    }

    public function setMetadata(Metadata $metadata): self
    {
        return new self($this->name, $this->type, $this->nullable, $metadata);
    }

    /** A column that can hold the values of both. */
    public function merge(self $definition): self
    {
        if ($definition->name !== $this->name) {
            throw new InvalidArgumentException(sprintf(
                'Cannot merge column "%s" with "%s": the names differ.',
                $this->name,
                $definition->name,
            ));
        }

        return new self(
            $this->name,
            Types::merge($this->type, $definition->type),
            $this->nullable || $definition->nullable,
            $definition->metadata === null ? $this->metadata : $this->metadata()->merge($definition->metadata),
        );
    }

    public function isSame(self $definition): bool
    {
        return (
            $this->name === $definition->name
            && $this->nullable === $definition->nullable
            && Types::equal($this->type, $definition->type)
            && ($this->metadata === $definition->metadata || $this->metadata()->isEqual($definition->metadata()))
        );
    }

    /** For example `id: ?integer`. */
    public function toString(): string
    {
        return $this->name . ': ' . ($this->nullable ? Types::optional($this->type) : $this->type)->toString();
    }

    /** @return array{ref: string, type: array<string, mixed>, nullable: bool, metadata: array<array-key, mixed>} */
    public function normalize(): array
    {
        return [
            'ref' => $this->name,
            'type' => $this->type->normalize(),
            'nullable' => $this->nullable,
            'metadata' => $this->metadata()->normalize(),
        ];
    }

    /** One spelling per stored type, at any depth: arrays are json and null is OptionalType. Refuses other types. */
    private static function stored(Type $type): Type
    {
        if (ColumnKind::of($type) === ColumnKind::Null) {
            return new NullType();
        }

        return match (true) {
            Types::isNullable($type) => new OptionalType(self::stored(Types::bare($type))),
            $type instanceof UnionType => self::stored(Types::bare($type)),
            $type instanceof ListType => new ListType(self::stored($type->element())),
            $type instanceof MapType => new MapType($type->key(), self::stored($type->value()), $type->members),
            $type instanceof StructureType => new StructureType(
                array_map(self::stored(...), $type->elements()),
                $type->allowExtra,
            ),
            $type instanceof ArrayType, $type instanceof Check => new JsonType(),
            default => $type,
        };
    }
}
