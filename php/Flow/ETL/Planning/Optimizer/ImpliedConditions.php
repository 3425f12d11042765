<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Optimizer;

use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor\FileSource;
use Flow\ETL\Planning\Logical\ConditionPlacement;
use Flow\ETL\Planning\Logical\Implication;
use Flow\ETL\Planning\Logical\PushedCondition;
use Flow\ETL\Values\Schema;

/**
 * What an OR over several columns says of each, which is the form that sources skip by.
 *
 * @internal
 */
final class ImpliedConditions
{
    /** @return list<PushedCondition> */
    public static function of(Any $conjunct, FileSource $source, Schema $schema): array
    {
        $conditions = [];
        $columns = count(Expressions::columns($conjunct) ?? []) > 1 ? Expressions::columns($conjunct->operands[0]) : [];

        foreach ($columns ?? [] as $column) {
            $isPartition = in_array($column, $source->partitionColumns(), true);
            $implied = $isPartition || $source->skipsByStatistics()
                ? Implication::of(
                    $conjunct,
                    static fn(ScalarFunction $part): bool => (
                        Expressions::columns($part) === [$column]
                        && !Expressions::canFail(Expressions::bind($part, $schema))
                    ),
                )
                : null;

            if ($implied !== null) {
                $conditions[] = new PushedCondition(
                    $implied,
                    $isPartition ? ConditionPlacement::pathsOnly : ConditionPlacement::implied,
                );
            }
        }

        return $conditions;
    }
}
