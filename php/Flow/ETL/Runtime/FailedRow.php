<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Hidden;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\IO\Extractor\FileExtractor;
use Flow\ETL\Operators\Culprits;
use Flow\ETL\Operators\Transformer\Projection;
use Flow\ETL\Operators\Transformer\ScalarFunctionTransformer;
use Flow\ETL\Planning\Logical\Blame;
use Flow\ETL\Planning\Logical\CallSites;
use Flow\ETL\Planning\Logical\LogicalPlan;
use Flow\ETL\Planning\Logical\Node;
use Flow\ETL\Planning\Logical\Node\Filter;
use Flow\ETL\Planning\Logical\Node\Limit;
use Flow\ETL\Planning\Logical\Node\Offset;
use Flow\ETL\Planning\Logical\Node\Select;
use Flow\ETL\Planning\Logical\PlaceTracing;
use Flow\ETL\Planning\Logical\Read;
use Flow\ETL\Planning\Optimizer\Joins\Effects;
use Flow\Filesystem\Path\Address;

/**
 * Tells a failure at a row which verb it came from, and which line of which file.
 *
 * @internal
 */
final class FailedRow
{
    /** @param LogicalPlan $optimized the plan that ran */
    public static function trace(
        Exception $failure,
        LogicalPlan $written,
        LogicalPlan $optimized,
        Config $config,
    ): Exception {
        for ($open = [$optimized]; ($plan = array_pop($open)) !== null; array_push($open, ...$plan->inputs)) {
            $before = self::stepsBefore($failure, $plan);

            if ($before === null) {
                continue;
            }

            $keepsRows = static fn(object $step): bool => (
                $step instanceof ScalarFunctionTransformer
                || $step instanceof Projection
            );

            if ($failure instanceof EvaluationException && array_filter($before, $keepsRows) === $before) {
                self::locate($failure, $plan->inputs[0], $config);
            }

            Blame::on(self::asWritten($plan->node, $written), $failure);

            break;
        }

        Culprits::forget($failure);

        return $failure;
    }

    /** @return ?list<object> those of the top node that come before the one that failed; null if none of them did */
    private static function stepsBefore(Exception $failure, LogicalPlan $plan): ?array
    {
        $before = null;

        for (
            $part = $plan->physical();
            $plan->node instanceof Node && $part !== $plan->inputs[0]->physical();
            $part = $part->inputs[0]
        ) {
            $before = match (true) {
                $before !== null => [...$before, $part->operator],
                default => Culprits::is($part->operator, $failure) ? [] : null,
            };
        }

        return $before;
    }

    /** The optimizer makes new filters of the conditions that it has not moved. */
    private static function asWritten(object $node, LogicalPlan $written): object
    {
        foreach ($node instanceof Filter && CallSites::of($node) === [] ? $written->nodes() : [] as $other) {
            if (
                $node instanceof Filter
                && $other instanceof Filter
                && in_array($node->conjuncts()[0], $other->conjuncts(), true)
            ) {
                return $other;
            }
        }

        return $node;
    }

    /** No run counts lines for the sake of an error. So the rows up to this one are read again, if nobody can notice. */
    private static function locate(EvaluationException $failure, LogicalPlan $input, Config $config): void
    {
        $position = $failure->rowIndex;
        $isFile = static fn(object $node): bool => $node instanceof Read && $node->extractor instanceof FileExtractor;

        if ($position === null || $config->errorHandler() !== null || array_filter($input->nodes(), $isFile) === []) {
            return;
        }

        try {
            $row = (Effects::allowAnyTime($input) ? PlaceTracing::of($input) : null)?->then(
                new Select([new ColumnReference(Hidden::URI), new ColumnReference(Hidden::LINE)]),
                new Offset($position),
                new Limit(1),
            );
            // As part of another run, it has no heartbeat.
            $context = new FlowContext($config, outerLoaders: new OpenLoaders());

            foreach ($row === null ? [] : Executor::run($row->physical(), $context) as $rows) {
                /** @var array{?string, ?int} $place */
                $place = array_values($rows->values(0));

                if ($place[0] !== null) {
                    $failure->cameFrom(Address::shown($place[0]), $place[1]);
                }
            }
        } catch (Exception) {
            // The files may have changed since. The failure stands without its line.
            return;
        }
    }
}
