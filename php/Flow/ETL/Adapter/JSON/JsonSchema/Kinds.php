<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\Types\Value\Preview;

/**
 * Which of JSON's kinds of value some schemas allow.
 *
 * @internal
 */
final class Kinds
{
    private const ALL = ['object', 'array', 'string', 'number', 'integer', 'boolean', 'null'];

    /** Strictly, these rule no kind out. But an author who leaves out `type` beside them means it. */
    private const IMPLIED = [
        'properties' => 'object',
        'additionalProperties' => 'object',
        'patternProperties' => 'object',
        'items' => 'array',
    ];

    /**
     * @param list<Node> $nodes which all apply
     *
     * @return list<string>
     */
    public static function of(array $nodes): array
    {
        $stated = null;
        $implied = [];
        $nullable = [];

        foreach ($nodes as $node) {
            foreach (self::stated($node) as $kinds) {
                $stated = array_intersect($stated ?? $kinds, $kinds);
            }

            $implied += array_intersect_key(self::IMPLIED, $node->keywords);
            // OpenAPI 3.0 has this in place of the type "null".
            $nullable = ($node->keywords['nullable'] ?? null) === true ? ['null'] : $nullable;
        }

        return array_values(array_unique([...($stated ?? ($implied === [] ? self::ALL : $implied)), ...$nullable]));
    }

    /** @return list<array<array-key, string>> a set for each keyword that limits them */
    private static function stated(Node $node): array
    {
        $sets = [];

        if ($node->has('type')) {
            $names = array_map(
                static fn(mixed $name): string => is_string($name) && in_array($name, self::ALL, true)
                    ? $name
                    : throw $node->fault(
                        'there is no type ' . Preview::of($name) . '. Choose one of: ' . implode(', ', self::ALL),
                    ),
                is_array($node->keywords['type']) ? $node->values('type') : [$node->keywords['type']],
            );
            $sets[] = in_array('number', $names, true) ? [...$names, 'integer'] : $names;
        }

        if ($node->has('enum')) {
            $sets[] = self::ofValues($node->values('enum'));
        }

        if ($node->has('const')) {
            $sets[] = self::ofValues([$node->keywords['const']]);
        }

        return $sets;
    }

    /**
     * @param array<array-key, mixed> $values
     *
     * @return list<string>
     */
    private static function ofValues(array $values): array
    {
        return array_values(array_merge(...array_map(
            static fn(mixed $value): array => match (true) {
                is_int($value) => ['integer'],
                is_float($value) => ['number', 'integer'],
                is_string($value) => ['string'],
                is_bool($value) => ['boolean'],
                // Decoded, {} and [] look alike.
                is_array($value) => ['object', 'array'],
                default => ['null'],
            },
            array_values($values),
        )));
    }
}
