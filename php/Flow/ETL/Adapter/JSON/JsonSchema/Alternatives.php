<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

/**
 * Multiplies out `$ref`, `allOf`, `anyOf` and `oneOf`. A value then fits one of several alternatives, by meeting
 * the plain keywords of every node in it.
 *
 * @internal
 */
final class Alternatives
{
    /** References can make a short document stand for a type of any size. */
    private const MOST_NODES = 500_000;
    private const MOST_NESTED_REFERENCES = 256;

    private int $nodes = 0;

    public function __construct(
        private readonly Documents $documents,
    ) {}

    /**
     * @param array<array-key, Node> $schemas which all apply to one value
     *
     * @return list<list<Node>>
     */
    public function of(array $schemas): array
    {
        $alternatives = [[]];

        foreach ($schemas as $schema) {
            $alternatives = $this->product($alternatives, $this->expand($schema), $schema);
        }

        return $alternatives;
    }

    /** @return list<list<Node>> */
    private function expand(Node $node): array
    {
        if (count($node->trail) > self::MOST_NESTED_REFERENCES) {
            throw $node->fault(
                'references nest more than '
                . self::MOST_NESTED_REFERENCES
                . ' levels deep. Replace the deepest with {}',
            );
        }

        // No type can contain itself, so a reference back says nothing, and the value becomes json.
        $target = $node->has('$ref') ? $this->documents->target($node)->reachedFrom($node) : null;
        $inherited = $this->of([...($target === null ? [] : [$target]), ...array_values($node->children('allOf'))]);
        $alternatives = $this->product($inherited, [[$node]], $node);

        foreach (array_filter(['anyOf', 'oneOf'], $node->has(...)) as $keyword) {
            $choices = [];

            foreach ($node->children($keyword) as $choice) {
                array_push($choices, ...$this->expand($choice));
            }

            $alternatives = $this->product($alternatives, $choices, $node);
        }

        return $alternatives;
    }

    /**
     * @param list<list<Node>> $left
     * @param list<list<Node>> $right
     *
     * @return list<list<Node>>
     */
    private function product(array $left, array $right, Node $place): array
    {
        $product = [];

        foreach ($left as $first) {
            foreach ($right as $second) {
                $product[] = [...$first, ...$second];
                $this->nodes += count($first) + count($second);

                if ($this->nodes > self::MOST_NODES) {
                    throw $place->fault(
                        'its references and choices multiply to more than '
                        . self::MOST_NODES
                        . ' parts. Replace the largest with {}, which is read as json',
                    );
                }
            }
        }

        return $product;
    }
}
