<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical;

use WeakMap;

/**
 * Remembers the line of the user's code that made each node, since most mistakes come to light only at a trigger.
 *
 * @internal
 */
final class CallSites
{
    /** The library's own calls between a verb and its frame are fewer. */
    private const DEPTH = 12;

    /** @var ?WeakMap<object, array<string, mixed>> frames of a backtrace */
    private static ?WeakMap $sites = null;

    /** Notes the caller for the top nodes that have none yet. */
    public static function note(LogicalPlan $plan): void
    {
        $library = dirname(__DIR__, 3) . DIRECTORY_SEPARATOR;
        $site = [];

        /** @var array{function: string, file?: string, line?: int} $frame */
        foreach (debug_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS, self::DEPTH) as $frame) {
            // These nodes stand for a verb that was called long before, and takes the blame for them.
            if ($frame['function'] === 'expand') {
                return;
            }

            if (!str_starts_with($frame['file'] ?? $library, $library)) {
                $site = $frame;

                break;
            }
        }

        for ($sites = self::sites(); $plan !== null && !isset($sites[$plan->node]); $plan = $plan->inputs[0] ?? null) {
            $sites[$plan->node] = $site;
        }
    }

    /**
     * @template T of object
     * @param T $node what takes the place of the other
     * @return T
     */
    public static function inherit(object $node, object $other): object
    {
        $sites = self::sites();
        $sites[$node] = self::of(self::of($node) === [] ? $other : $node);

        return $node;
    }

    /** @return array<string, mixed> empty if it is not known */
    public static function of(object $node): array
    {
        return self::sites()[$node] ?? [];
    }

    /** @return WeakMap<object, array<string, mixed>> */
    private static function sites(): WeakMap
    {
        /** @var WeakMap<object, array<string, mixed>> */
        return self::$sites ??= new WeakMap();
    }
}
