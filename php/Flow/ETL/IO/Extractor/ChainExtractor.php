<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Schema;
use Generator;

/** Reads one source after another. Columns match by name, and one that a source lacks is null in its rows. */
final class ChainExtractor implements CompositeSource
{
    /** @var list<Extractor> */
    private array $extractors;

    private ?Schema $declared = null;

    public function __construct(Extractor ...$extractors)
    {
        $this->extractors = array_values($extractors);
    }

    public function extract(Backend $backend, Criteria $criteria): Generator
    {
        $schema = $this->schema();

        foreach ($this->extractors as $index => $extractor) {
            $caster = $this->declared === null ? Relay::caster($index, $schema, $backend) : null;
            $relay = Relay::batches(
                $extractor->extract($backend, new Criteria($criteria->limit)),
                $schema,
                $backend,
                $caster,
            );

            yield from $relay;

            if ($relay->getReturn()) {
                return;
            }
        }
    }

    public function isRepeatable(): bool
    {
        return array_filter($this->extractors, static fn(Extractor $source): bool => !$source->isRepeatable()) === [];
    }

    public function schema(): Schema
    {
        if ($this->declared === null && $this->extractors === []) {
            throw InferredSchemaException::emptySource('the input of from_all()');
        }

        return (
            $this->declared ?? Relay::schema(array_map(
                static fn(Extractor $source): Schema => $source->schema(),
                $this->extractors,
            ))
        );
    }

    public function statistics(): Statistics
    {
        return Statistics::total(array_map(
            static fn(Extractor $source): Statistics => $source->statistics(),
            $this->extractors,
        ));
    }

    public function withSchema(Schema $schema): static
    {
        $this->declared = $schema;

        return $this;
    }

    public function open(Backend $backend, Resources $resources = new Resources()): static
    {
        return $this->map(static fn(Extractor $source): Extractor => Sources::open($source, $backend, $resources));
    }

    public function sources(): array
    {
        return $this->extractors;
    }

    public function withDefaultCache(Cache $cache): static
    {
        return $this->map(static fn(Extractor $source): Extractor => Sources::withDefaultCache($source, $cache));
    }

    /** @internal */
    public function map(Closure $change): static
    {
        $copy = clone $this;
        $copy->extractors = array_map($change, $this->extractors);

        return $copy;
    }

    /** @internal */
    public function declaredSchema(): ?Schema
    {
        return $this->declared;
    }

    /**
     * Whether each source can be planned by itself. Under a declared schema, one that is no file need not know its own.
     *
     * @internal
     */
    public function isSeparable(): bool
    {
        $others = array_filter($this->extractors, static fn(Extractor $source): bool => !$source instanceof FileSource);

        return $this->extractors !== [] && ($this->declared === null || $others === []);
    }
}
