<?php

declare(strict_types=1);

namespace Flow\ETL\Values;

use Countable;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotFoundException;
use Flow\ETL\Foundation\Exception\SchemaDefinitionNotUniqueException;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\EditLog;
use Flow\ETL\Values\Schema\FingerprintOptions;
use Flow\ETL\Values\Schema\Metadata;
use Flow\ETL\Values\Schema\SortingStrategy;
use Flow\ETL\Values\Schema\SortingStrategy\AlphabeticalStrategy;

/** An immutable list of uniquely named columns. Their order is part of its identity. */
final class Schema implements Countable
{
    /** @var list<Definition> */
    private array $definitions;

    /** @var array<array-key, int> */
    private array $positions;

    /** Holds the columns in place of those two, from `edited()` until `settled()`. */
    private ?EditLog $log = null;

    private int $version = 0;

    public function __construct(Definition ...$definitions)
    {
        $positions = [];

        foreach ($definitions as $definition) {
            if (array_key_exists($definition->name(), $positions)) {
                throw SchemaDefinitionNotUniqueException::named($definition->name());
            }

            $positions[$definition->name()] = count($positions);
        }

        $this->definitions = array_values($definitions);
        $this->positions = $positions;
    }

    /** @param array<array-key, mixed> $definitions as `normalize()` gives them */
    public static function fromArray(array $definitions): self
    {
        return new self(...array_map(static fn(mixed $definition): Definition => Definition::fromArray(
            is_array($definition) ? $definition : [],
        ), array_values($definitions)));
    }

    public function count(): int
    {
        return count($this->all());
    }

    /** @return list<string> */
    public function names(): array
    {
        return (
            $this->log === null
                ? array_map(strval(...), array_keys($this->positions))
                : array_map(static fn(Definition $definition): string => $definition->name(), $this->all())
        );
    }

    /**
     * @internal
     *
     * @return list<Definition>
     */
    public function all(): array
    {
        return $this->log === null ? $this->definitions : array_values($this->log->at($this->version)->definitions);
    }

    /** @return array<array-key, Definition> by name; PHP makes a numeric name an integer key */
    public function definitions(): array
    {
        return array_combine($this->names(), $this->all());
    }

    public function has(string $name): bool
    {
        return array_key_exists($name, $this->positions());
    }

    /**
     * @internal
     *
     * @throws SchemaDefinitionNotFoundException
     */
    public function indexOf(string $name): int
    {
        return $this->positions()[$name] ?? throw SchemaDefinitionNotFoundException::named($name, $this->names());
    }

    /** @throws SchemaDefinitionNotFoundException */
    public function get(string $name): Definition
    {
        return $this->findDefinition($name) ?? throw SchemaDefinitionNotFoundException::named($name, $this->names());
    }

    public function findDefinition(string $name): ?Definition
    {
        return $this->all()[$this->positions()[$name] ?? count($this->all())] ?? null;
    }

    public function isSame(self $schema): bool
    {
        if ($this === $schema) {
            return true;
        }

        return (
            (
                $this->log === null && $schema->log === null
                    ? $this->positions === $schema->positions
                    : $this->names() === $schema->names()
            )
            && array_filter(
                $this->all(),
                static fn(Definition $definition): bool => !$definition->isSame($schema->get($definition->name())),
            ) === []
        );
    }

    /**
     * @param list<string> $header
     *
     * @return list<string> the columns of this schema that the header lacks
     */
    public function missingFrom(array $header): array
    {
        return array_values(array_diff($this->names(), $header));
    }

    /** @return list<array<string, mixed>> */
    public function normalize(): array
    {
        return array_map(static fn(Definition $definition): array => $definition->normalize(), $this->all());
    }

    public function fingerprint(FingerprintOptions $options = new FingerprintOptions()): string
    {
        return $options->hash(($options->order ? $this : $this->sort())->all());
    }

    /** For example `id: integer, name: ?string`. */
    public function toString(): string
    {
        return implode(', ', array_map(
            static fn(Definition $definition): string => $definition->toString(),
            $this->all(),
        ));
    }

    public function add(Definition ...$definitions): self
    {
        return $this->splice($this->count(), 0, $definitions);
    }

    public function prepend(Definition ...$definitions): self
    {
        return $this->splice(0, 0, $definitions);
    }

    public function addAfter(string $reference, Definition ...$definitions): self
    {
        return $this->splice($this->indexOf($reference) + 1, 0, $definitions);
    }

    public function addBefore(string $reference, Definition ...$definitions): self
    {
        return $this->splice($this->indexOf($reference), 0, $definitions);
    }

    public function insertAt(int $index, Definition ...$definitions): self
    {
        if ($index < 0 || $index > $this->count()) {
            throw new InvalidArgumentException(
                "Position {$index} is outside the schema. Choose one from 0 to {$this->count()}.",
            );
        }

        return $this->splice($index, 0, $definitions);
    }

    /** Replaces the column of that name in place, or appends it. */
    public function put(Definition $definition): self
    {
        return $this->splice($this->positions()[$definition->name()] ?? $this->count(), 1, [$definition]);
    }

    /**
     * Replaces the column at a position, or appends one, in constant time and memory. The result shares its columns
     * with this schema, so until it is settled `==` does not compare it by value.
     *
     * @internal
     */
    public function edited(int $position, Definition $definition): self
    {
        if (($this->positions()[$definition->name()] ?? $position) !== $position) {
            throw SchemaDefinitionNotUniqueException::named($definition->name());
        }

        $log =
            $this->log !== null && $this->log->latest() === $this->version
                ? $this->log
                : new EditLog($this->all(), $this->positions());
        $log->add($position, $definition);
        $edited = new self();
        [$edited->log, $edited->version] = [$log, $log->latest()];

        return $edited;
    }

    /** @internal Gives the result of `edited()` columns of its own. */
    public function settled(): self
    {
        if ($this->log !== null) {
            [$this->definitions, $this->positions] = [$this->all(), array_flip($this->names())];
            [$this->log, $this->version] = [null, 0];
        }

        return $this;
    }

    public function replace(string $column, Definition $definition): self
    {
        return $this->splice($this->indexOf($column), 1, [$definition]);
    }

    /** The columns stay in the schema's order. */
    public function keep(string ...$names): self
    {
        return new self(...array_intersect_key($this->all(), array_flip(array_map($this->indexOf(...), $names))));
    }

    public function remove(string ...$names): self
    {
        return new self(...array_diff_key($this->all(), array_flip(array_map($this->indexOf(...), $names))));
    }

    /** Ignores unknown names. */
    public function gracefulRemove(string ...$names): self
    {
        return $this->remove(...array_filter($names, $this->has(...)));
    }

    /** The named columns come first, in this order; the others follow in theirs. */
    public function reorder(string ...$names): self
    {
        return $this->remove(...$names)->prepend(...array_map($this->get(...), $names));
    }

    public function rename(string $column, string $newName): self
    {
        return $this->replace($column, $this->get($column)->rename($newName));
    }

    public function moveAfter(string $name, string $reference): self
    {
        return $name === $reference
            ? $this->moveTo($name, $this->indexOf($name))
            : $this->remove($name)->addAfter($reference, $this->get($name));
    }

    public function moveBefore(string $name, string $reference): self
    {
        return $name === $reference
            ? $this->moveTo($name, $this->indexOf($name))
            : $this->remove($name)->addBefore($reference, $this->get($name));
    }

    public function moveTo(string $name, int $index): self
    {
        return $this->remove($name)->insertAt($index, $this->get($name));
    }

    /** Columns that the authority lacks go last. */
    public function matchOrderTo(self $authority): self
    {
        return $this->reorder(...array_filter($authority->names(), $this->has(...)));
    }

    public function sort(SortingStrategy $strategy = new AlphabeticalStrategy()): self
    {
        $definitions = $this->all();
        usort($definitions, $strategy->compare(...));

        return new self(...$definitions);
    }

    public function makeNullable(): self
    {
        return new self(...array_map(
            static fn(Definition $definition): Definition => $definition->makeNullable(),
            $this->all(),
        ));
    }

    /** Shared columns widen, and the others turn nullable. A schema with no columns changes nothing. */
    public function merge(self $schema): self
    {
        if ($this->all() === [] || $schema->all() === []) {
            return $this->all() === [] ? $schema : $this;
        }

        $merged = [];

        foreach ($this->all() as $definition) {
            $other = $schema->findDefinition($definition->name());
            $merged[] = $other === null ? $definition->makeNullable() : $definition->merge($other);
        }

        return new self(...$merged, ...$schema->gracefulRemove(...$this->names())->makeNullable()->all());
    }

    /** @param scalar|array<array-key, mixed> $value */
    public function addMetadata(string $definition, string $name, int|string|bool|float|array $value): self
    {
        return $this->put($this->get($definition)->addMetadata($name, $value));
    }

    public function setMetadata(string $definition, Metadata $metadata): self
    {
        return $this->put($this->get($definition)->setMetadata($metadata));
    }

    /** @return array<array-key, int> */
    private function positions(): array
    {
        return $this->log?->at($this->version)->positions ?? $this->positions;
    }

    /** @param array<array-key, Definition> $inserted */
    private function splice(int $index, int $removed, array $inserted): self
    {
        return new self(
            ...array_slice($this->all(), 0, $index),
            ...array_values($inserted),
            ...array_slice($this->all(), $index + $removed),
        );
    }
}
