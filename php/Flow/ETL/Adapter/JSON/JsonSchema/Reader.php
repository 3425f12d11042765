<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\JsonSchema;

use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Types\Exception\Exception as TypeException;
use Flow\Types\Type;
use Flow\Types\Type\Logical\BinaryType;
use Flow\Types\Type\Logical\DateTimeType;
use Flow\Types\Type\Logical\DateType;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;
use Flow\Types\Type\Native\IntegerType;
use Flow\Types\Type\Native\NullType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\TypeFactory;
use Flow\Types\Types;

/**
 * Finds the column types that hold what a JSON Schema allows. Keywords that only narrow values, such as `minimum`,
 * play no part. A list of nodes is always of schemas that all apply to one value.
 *
 * @internal
 */
final class Reader
{
    public function __construct(
        private readonly Alternatives $alternatives,
    ) {}

    public function schema(Node $root): Schema
    {
        $rows = $this->alternatives->of([$root]);
        $row = Types::bare($this->either($rows) ?? new NullType());

        if ($row instanceof ListType) {
            $row = Types::bare($row->element());
            $rows = array_merge(...array_map(fn(array $nodes): array => $this->alternatives->of(self::under(
                'items',
                $nodes,
            )), $rows));
        }

        if (!$row instanceof StructureType) {
            throw $root->fault(
                'it names no columns. Describe a row as an object with "properties", or an array of such rows',
            );
        }

        $properties = self::properties(array_values(array_merge(...$rows)));
        $columns = [];

        foreach ($row->elements() as $name => $type) {
            $columns[] = new Definition((string) $name, $type, metadata: $this->metadata($properties[$name] ?? []));
        }

        return new Schema(...$columns);
    }

    /** @param list<Node> $schemas */
    private function metadata(array $schemas): Metadata
    {
        $notes = [];

        foreach ($schemas as $schema) {
            // What a property says itself goes before what it refers to.
            foreach ([$schema, ...($this->alternatives->of([$schema])[0] ?? [])] as $node) {
                $notes += array_filter(array_intersect_key($node->keywords, Writer::NOTES), is_string(...));
                $notes += array_filter($node->values(Writer::METADATA), static fn(mixed $note): bool => $note !== null);
            }
        }

        return Metadata::fromArray($notes);
    }

    /**
     * @param list<Node> $schemas
     *
     * @return ?Type null if no value fits
     */
    private function type(array $schemas): ?Type
    {
        return $this->either($this->alternatives->of($schemas));
    }

    /** @param list<list<Node>> $alternatives */
    private function either(array $alternatives): ?Type
    {
        $types = [];

        foreach ($alternatives as $nodes) {
            $exact = self::exact($nodes);

            foreach (Kinds::of($nodes) as $kind) {
                $types[] = $kind === 'null'
                    ? new NullType()
                    : $exact ?? match ($kind) {
                        'boolean' => new BooleanType(),
                        'integer' => new IntegerType(),
                        'number' => new FloatType(),
                        'string' => self::string($nodes),
                        'array' => $this->array($nodes),
                        default => $this->object($nodes),
                    };
            }
        }

        return Union::of($types);
    }

    /** @param list<Node> $nodes */
    private static function exact(array $nodes): ?Type
    {
        foreach ($nodes as $node) {
            $data = $node->values(Writer::TYPE);
            // An enum that this application does not have is read as the names of its cases.
            $isUnknownEnum =
                ($data['type'] ?? null) === 'enum' && is_string($data['class'] ?? null) && !enum_exists($data['class']);

            if ($data === [] || $isUnknownEnum) {
                continue;
            }

            try {
                return (new Definition('', TypeFactory::fromArray($data)))->type();
            } catch (TypeException|InvalidArgumentException $cause) {
                throw $node->fault(
                    '"' . Writer::TYPE . "\" is no column type. {$cause->getMessage()} Correct it, or remove it",
                    $cause,
                );
            }
        }

        return null;
    }

    /**
     * The formats `time` and `duration` stay text: the first has an offset and the second may have months.
     *
     * @param list<Node> $nodes
     */
    private static function string(array $nodes): Type
    {
        foreach ($nodes as $node) {
            $type = match ($node->text('format')) {
                'date' => new DateType(),
                'date-time' => new DateTimeType(),
                'uuid' => new UuidType(),
                default => $node->text('contentEncoding') === 'base64' ? new BinaryType() : null,
            };

            if ($type !== null) {
                return $type;
            }
        }

        return new StringType();
    }

    /** @param list<Node> $nodes */
    private function array(array $nodes): Type
    {
        foreach ($nodes as $node) {
            // A tuple, in the new spelling or the old.
            if ($node->has('prefixItems') || $node->child('items')?->has('0') === true) {
                return new JsonType();
            }
        }

        $items = self::under('items', $nodes);

        return $items === [] ? new JsonType() : new ListType($this->type($items) ?? new NullType());
    }

    /** @param list<Node> $nodes */
    private function object(array $nodes): Type
    {
        $fields = $this->fields($nodes);
        $extras = self::under('additionalProperties', $nodes);
        $extra = $extras === [] ? null : $this->type($extras);
        $values = array_filter($extras, static fn(Node $node): bool => $node->keywords !== []) === [] ? [] : [$extra];
        $key = new StringType();

        foreach ($nodes as $node) {
            $key = $node->child('propertyNames')?->text('pattern') === Writer::INTEGER_KEYS ? new IntegerType() : $key;

            foreach ($node->children('patternProperties') as $schema) {
                array_push($values, $this->type([$schema]), $extra);
            }
        }

        $value = Union::of($values);

        return match (true) {
            $fields !== [] => new StructureType($fields, ($value ?? $extra) !== null),
            $value !== null => new MapType($key, $value),
            $extras !== [] && $extra === null => new StructureType([]),
            default => new JsonType(),
        };
    }

    /**
     * @param list<Node> $nodes
     *
     * @return array<array-key, Type>
     */
    private function fields(array $nodes): array
    {
        $required = [];
        $fields = [];

        foreach ($nodes as $node) {
            $required += array_flip(array_filter($node->values('required'), is_string(...)));
        }

        foreach (self::properties($nodes) as $name => $schemas) {
            $type = $this->type($schemas);

            if ($type !== null) {
                $fields[$name] = isset($required[$name]) ? $type : Types::optional($type);
            }
        }

        return $fields + $this->conditionalFields($nodes);
    }

    /**
     * @param list<Node> $nodes
     *
     * @return array<array-key, Type> those that only some objects have
     */
    private function conditionalFields(array $nodes): array
    {
        $branches = [...self::under('then', $nodes), ...self::under('else', $nodes)];
        $types = [new StructureType([])];

        foreach ($nodes as $node) {
            array_push($branches, ...array_values($node->children('dependentSchemas')));
        }

        foreach ($branches as $branch) {
            foreach ($this->alternatives->of([$branch]) as $alternative) {
                $types[] = new StructureType($this->fields($alternative));
            }
        }

        $union = Union::of($types);

        return $union instanceof StructureType ? $union->elements() : [];
    }

    /**
     * @param list<Node> $nodes
     *
     * @return array<array-key, list<Node>> by name
     */
    private static function properties(array $nodes): array
    {
        $properties = [];

        foreach ($nodes as $node) {
            foreach ($node->children('properties') as $name => $schema) {
                $properties[$name][] = $schema;
            }
        }

        return $properties;
    }

    /**
     * @param list<Node> $nodes
     *
     * @return list<Node>
     */
    private static function under(string $keyword, array $nodes): array
    {
        return array_values(array_filter(array_map(static fn(Node $node): ?Node => $node->child($keyword), $nodes)));
    }
}
