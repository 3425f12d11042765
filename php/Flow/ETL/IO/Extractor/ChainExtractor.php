<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Closure;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Resources;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\RowCaster;
use Flow\ETL\Storage\Cache\Cache;
use Flow\ETL\Values\Cardinality;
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
            // Integers and floats unite as floats, which do not hold every integer.
            $caster = $this->declared === null
                ? new RowCaster(
                    $schema,
                    $backend,
                    sprintf('Cannot unite source %d of from_all() with the others.', $index + 1),
                )
                : null;
            $relay = Sources::relay(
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
            $this->declared ?? array_reduce(
                $this->extractors,
                static fn(Schema $merged, Extractor $source): Schema => $merged->merge($source->schema()),
                new Schema(),
            )
        );
    }

    public function statistics(): Statistics
    {
        $all = array_map(static fn(Extractor $source): Statistics => $source->statistics(), $this->extractors);

        return new Statistics(
            self::total(array_map(static fn(Statistics $one): Cardinality => $one->rows, $all)),
            self::total(array_map(static fn(Statistics $one): Cardinality => $one->size, $all)),
        );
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

    /** @param list<Cardinality> $parts */
    private static function total(array $parts): Cardinality
    {
        [$total, $isExact] = [0, true];

        foreach ($parts as $part) {
            $estimate = $part->estimate();

            if ($estimate === null) {
                return Cardinality::unknown();
            }

            $total += $estimate;
            $isExact = $isExact && $part->exactly() !== null;
        }

        return $isExact ? Cardinality::exact($total) : Cardinality::approximately($total);
    }
}
