<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Call;
use Flow\ETL\Functions\RowClosure;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\IO\Extractor;
use Flow\ETL\IO\Extractor\RejectingSource;
use Flow\ETL\IO\Extractor\Sources;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\CacheLoader;
use Flow\ETL\IO\Loader\FileLoader;
use Flow\ETL\IO\Loader\TableLoader;
use Flow\ETL\Operators\BatchStep;
use Flow\ETL\Operators\Step;
use Flow\ETL\Operators\Transformer\UserTransformer;
use Flow\ETL\Operators\WriteStep;
use Flow\ETL\Planning\Physical\BranchInlet;
use Flow\ETL\Planning\Physical\JoinStep;
use Flow\ETL\Planning\Physical\PhysicalPlan;
use Flow\ETL\Planning\Physical\Scan;

/**
 * Which parts of a run can be done a second time without anyone noticing.
 *
 * @internal
 */
final class Repeatability
{
    /** Whether every source can be read again, and nothing may have gone out that showsRows() does not cover. */
    public static function allowsRestart(PhysicalPlan $plan): bool
    {
        foreach ($plan->operators() as $operator) {
            $allows = match (true) {
                $operator instanceof Scan => $operator->extractor instanceof BranchInlet
                    || self::canReadAgain($operator->extractor),
                // The native engine writes to a stream without passing through a step in PHP.
                $operator instanceof WriteStep => !$operator->loader instanceof FileLoader
                    || !$operator->loader->streamsText(),
                default => true,
            };

            if (!$allows) {
                return false;
            }
        }

        return true;
    }

    /** Whether the step gives its rows to the user's own code, or to a loader that cannot take them back. */
    public static function showsRows(Step $step): bool
    {
        return match (true) {
            $step instanceof WriteStep => !self::takesRowsBack($step->loader),
            $step instanceof UserTransformer => true,
            $step instanceof BatchStep, $step instanceof JoinStep => array_filter(
                $step->functions(),
                self::callsUserCode(...),
            ) !== [],
            default => false,
        };
    }

    private static function canReadAgain(Extractor $extractor): bool
    {
        foreach (Sources::within($extractor) as $source) {
            $rejects = $source instanceof RejectingSource ? $source->rejectLoader() : null;

            if (!$source->isRepeatable() || $rejects !== null && !self::takesRowsBack($rejects)) {
                return false;
            }
        }

        return true;
    }

    private static function takesRowsBack(Loader $loader): bool
    {
        return (
            $loader instanceof CacheLoader
            || $loader instanceof TableLoader
            || $loader instanceof FileLoader
            && !$loader->streamsText()
        );
    }

    private static function callsUserCode(ScalarFunction $function): bool
    {
        return (
            !$function instanceof BuiltinFunction
            || $function instanceof Call
            || $function instanceof RowClosure
            || array_filter($function->children(), self::callsUserCode(...)) !== []
        );
    }
}
