<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Protocol;

use Flow\ETL\Adapter\Delta\Exception\TableException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Value\Floats;

/**
 * The `metaData` action: a table's columns and properties.
 *
 * @internal
 */
final readonly class Metadata
{
    private const JSON =
        JSON_THROW_ON_ERROR | JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION;

    private const SECONDS = ['week' => 604_800, 'day' => 86_400, 'hour' => 3600, 'minute' => 60, 'second' => 1];

    /** @var array<array-key, Field> by name */
    public array $fields;

    public string $id;

    /** `none`, `name` or `id`. */
    public string $mapping;

    /** @var list<Field> */
    public array $partitionFields;

    /** @var array<array-key, ?string> */
    public array $properties;

    public string $uri;

    /** @param bool $mayMap whether the table's protocol has column mapping */
    public function __construct(
        private Record $action,
        private bool $mayMap = false,
    ) {
        $this->uri = $action->uri;
        $this->id = $action->text('id');
        $this->properties = $action->map('configuration');
        $this->mapping = $mayMap ? strtolower($this->properties['delta.columnMapping.mode'] ?? 'none') : 'none';
        $fields = Record::decode($action->text('schemaString'), $this->uri, 'its schema')->records('fields');
        $fields = array_map(fn(Record $field): Field => Field::parse($field, $this->mapping !== 'none'), $fields);
        $this->fields = array_column($fields, null, 'name');
        $this->partitionFields = array_map(
            fn(string $name): Field => (
                $this->fields[$name] ?? throw TableException::damaged(
                    $this->uri,
                    "its partition column \"{$name}\" is not in its schema",
                )
            ),
            $action->texts('partitionColumns'),
        );
    }

    /** @param list<string> $partitionColumns */
    public static function create(string $uri, Schema $schema, array $partitionColumns): self
    {
        array_map($schema->get(...), $partitionColumns);

        return self::of($uri, (new NewColumns($uri, null))->fields(self::types($schema)), $partitionColumns);
    }

    /**
     * @param list<array<string, mixed>> $fields as a schema spells them
     * @param list<string> $partitionColumns
     */
    public static function of(string $uri, array $fields, array $partitionColumns = []): self
    {
        $action = [
            'id' => RandomId::next(),
            'schemaString' => json_encode(['type' => 'struct', 'fields' => $fields], self::JSON),
            'partitionColumns' => $partitionColumns,
            'createdTime' => (int) (microtime(true) * 1000),
        ];

        return new self(new Record($action, $uri, 'its metadata'));
    }

    /** @return array<array-key, mixed> for the log, where an empty map must not look like a list */
    public function action(): array
    {
        return $this->action->with([
            'format' => [
                'provider' => $this->format(),
                'options' => (object) ($this->action->record('format')?->map('options') ?? []),
            ],
            'partitionColumns' => $this->partitionColumns(),
            'configuration' => (object) $this->properties,
        ])->values;
    }

    public function format(): string
    {
        return $this->action->record('format')?->text('provider', 'parquet') ?? 'parquet';
    }

    public function isOn(string $property): bool
    {
        return strtolower($this->properties[$property] ?? '') === 'true';
    }

    /** @return list<string> */
    public function partitionColumns(): array
    {
        return array_column($this->partitionFields, 'name');
    }

    /** How long a removed file is kept for readers of earlier versions, in milliseconds. */
    public function retention(): int
    {
        $text = $this->properties['delta.deletedFileRetentionDuration'] ?? 'interval 1 week';
        $parts = [];

        return preg_match(
            '/^\s*(?:interval\s+)?(\d{1,9})\s+(week|day|hour|minute|second)s?\s*$/D',
            strtolower($text),
            $parts,
        ) === 1
            ? (int) $parts[1] * self::SECONDS[$parts[2]] * 1000
            : throw TableException::unsupported(
                'find the retention of',
                $this->uri,
                "delta.deletedFileRetentionDuration is \"{$text}\". Give it one unit, as in \"interval 7 days\"",
            );
    }

    public function schema(): Schema
    {
        return new Schema(...array_map(
            static fn(Field $field): Definition => $field->definition(),
            array_values($this->fields),
        ));
    }

    /** With these columns after its own. */
    public function withColumns(Schema $columns): self
    {
        $ids = array_map(static fn(Field $field): int => $field->id ?? 0, $this->allFields());
        $lastId = max([(int) ($this->properties['delta.columnMapping.maxColumnId'] ?? 0), ...$ids]);
        $new = new NewColumns($this->uri, $this->mapping === 'none' ? null : $lastId);
        // As objects, so that what other writers noted on the columns is written back as it was.
        /** @var object{fields: list<mixed>} $schema */
        $schema = json_decode($this->action->text('schemaString'), flags: JSON_THROW_ON_ERROR);
        $fields = [...$schema->fields, ...$new->fields(self::types($columns), array_column($this->fields, 'name'))];
        $action = [];
        $action['schemaString'] = Floats::unrounded(static fn(): string => (string) json_encode([
            'type' => 'struct',
            'fields' => $fields,
        ], self::JSON));

        if ($new->lastId !== null) {
            $action['configuration'] = ['delta.columnMapping.maxColumnId' => (string) $new->lastId] + $this->properties;
        }

        return new self($this->action->with($action), $this->mayMap);
    }

    /** @return list<Field> the columns and all fields within them */
    public function allFields(): array
    {
        return array_merge(...array_map(
            static fn(Field $field): array => $field->flattened(),
            array_values($this->fields),
        ));
    }

    /** @return array<array-key, Type> */
    private static function types(Schema $schema): array
    {
        return array_combine($schema->names(), array_map(
            static fn(Definition $column): Type => $column->type(),
            $schema->all(),
        ));
    }
}
