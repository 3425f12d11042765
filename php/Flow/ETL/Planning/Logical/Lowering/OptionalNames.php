<?php

declare(strict_types=1);

namespace Flow\ETL\Planning\Logical\Lowering;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Reference\Path;
use Flow\ETL\Operators\Transformer\Rename\RenameColumnStrategy;
use Flow\ETL\Operators\Transformer\Rename\RenameMapStrategy;
use Flow\ETL\Planning\Logical\Node\Composed;
use Flow\ETL\Planning\Logical\Node\Drop;
use Flow\ETL\Planning\Logical\Node\RenameEach;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\AbsentColumns;

/**
 * The verbs that pass over unknown names, but not mistyped ones. They look before the optimizer has taken any column away.
 *
 * @internal
 */
final class OptionalNames
{
    /** @param list<string> $names */
    public static function drop(array $names): Composed
    {
        return new Composed(Drop::class, (new Drop($names))->details(), static function (Schema $input) use (
            $names,
        ): array {
            $absent = array_filter($names, static fn(string $name): bool => !$input->has($name));

            if ($absent === []) {
                return [new Drop($names)];
            }

            AbsentColumns::inVerb('drop', $names, $input->names());

            foreach ($absent as $name) {
                self::requireNoPath($name, $names, $input);
            }

            return [new Drop(array_values(array_replace($names, array_map(AbsentColumns::unmarked(...), $absent))))];
        });
    }

    /** @param list<RenameColumnStrategy> $strategies */
    public static function renameEach(array $strategies): Composed
    {
        $node = new RenameEach($strategies);

        return new Composed(RenameEach::class, $node->details(), static function (Schema $input) use (
            $strategies,
            $node,
        ): array {
            foreach ($strategies as $position => $strategy) {
                if ($strategy instanceof RenameMapStrategy) {
                    $strategy->check(array_map(
                        (new RenameEach(array_slice($strategies, 0, $position)))->rename(...),
                        $input->names(),
                    ));
                }
            }

            return [$node];
        });
    }

    /**
     * Passing over a path would leave the field in the rows, though it may be one that must not be written.
     *
     * @param list<string> $dropped
     */
    private static function requireNoPath(string $name, array $dropped, Schema $input): void
    {
        try {
            $roots = str_contains($name, '.') ? Expressions::columns(Path::read($name, $input)) : null;
        } catch (InvalidArgumentException) {
            return;
        }

        if ($roots !== null && !in_array($roots[0], $dropped, true)) {
            throw new InvalidArgumentException(
                "drop() removes whole columns, but \"{$name}\" is a path into \"{$roots[0]}\". Select the fields to keep, or write \"?{$name}\" for a column that may be missing.",
            );
        }
    }
}
