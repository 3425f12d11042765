<?php

declare(strict_types=1);

namespace Flow\ETL\API;

use Flow\ETL\Foundation\Exception\SchemaNotDerivableException;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\RejectTarget;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Loader;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Cache;
use Flow\ETL\Planning\Logical\Node\Check;
use Flow\ETL\Planning\Logical\Node\Fork;
use Flow\ETL\Planning\Logical\Node\UntypedClosure;
use Flow\ETL\Planning\Logical\Node\Write;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Runtime\Config;
use Flow\ETL\Values\Column\Backend;
use Flow\ETL\Values\Rows;

/**
 * A plan without its writes, for an extra run that finds out a schema. Those must happen only in the real one.
 *
 * @internal
 */
final class Rehearsal
{
    private function __construct(
        private readonly string $user,
        private readonly string $wayOut,
    ) {}

    public static function ofPivot(LogicalPlan $plan, Config $config): LogicalPlan
    {
        // Opening a join or a set asks for schemas, which wait for such a closure.
        $opened = $plan->has(UntypedClosure::class) ? $plan : $plan->open($config->backend(), $config->resources());

        return (new self('discover_pivot_values()', 'Name the values with pivot_values().'))->of($opened);
    }

    public static function ofClosures(LogicalPlan $plan): LogicalPlan
    {
        $rehearsal = new self(
            'After an untyped closure, schema()',
            'Give map() a schema, and withColumn() a definition or a closure with a return type.',
        );

        return $rehearsal->of($plan);
    }

    private function of(LogicalPlan $plan): LogicalPlan
    {
        $source = $plan->source();
        $read = $source->node;

        if ($read instanceof Read && !$read->extractor->isRepeatable()) {
            throw new SchemaNotDerivableException(
                "{$this->user} reads the source an extra time, but this one can be read only once. {$this->wayOut}",
            );
        }

        $source = match (true) {
            $read instanceof Read => new LogicalPlan(new Read($this->withoutRejects($read->extractor))),
            $read instanceof Fork => $this->of($source->inputs[0]),
            default => $source->mapInputs($this->of(...)),
        };

        $chain = array_map(static fn(Node $node): Node => $node instanceof Check && $node->target !== null
            ? $node->withTarget(new RejectTarget(self::nowhere()))
            : $node, $plan->chain());

        return $source->then(...array_filter(
            $chain,
            static fn(Node $node): bool => !$node instanceof Write && !$node instanceof Cache,
        ));
    }

    /** The source, passing over the corrupted records that it would send to a loader. */
    private function withoutRejects(Extractor $source): Extractor
    {
        $rejecting = array_filter(
            Sources::within($source),
            static fn(Extractor $part): bool => $part instanceof RejectingSource && $part->rejectLoader() !== null,
        );

        if ($rejecting === []) {
            return $source;
        }

        if (!method_exists($source, 'withCorruptedRecords')) {
            throw new SchemaNotDerivableException(
                "{$this->user} reads the sources an extra time, so withCorruptedRecords() inside from_cache(), or from_all() with a schema, would write its records twice. {$this->wayOut}",
            );
        }

        /** @var Extractor */
        return (clone $source)->withCorruptedRecords(self::nowhere());
    }

    private static function nowhere(): Loader
    {
        return new class implements Loader {
            public function load(Rows $rows, Backend $backend): void {}
        };
    }
}
