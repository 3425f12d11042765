<?php

declare(strict_types=1);

namespace Flow\Floe\Storage;

use Flow\ETL\Foundation\Exception\Exception;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\Memory\Headroom;
use Flow\ETL\Storage\Encoding\Fault;
use Flow\ETL\Values\Arrow\Nodes;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Metadata;
use Flow\Types\Exception\Exception as TypeException;
use Flow\Types\Type;
use Flow\Types\Value\Floats;
use JsonException;

/** @internal What a file says about itself, after its last batch. */
final readonly class Footer
{
    private const WRITER = 'flow-native';

    /** Far more than any file holds, and small enough that the rows of many files add up without overflow. */
    private const MAX_ROWS = 1 << 44;

    /** As deep as PHP's parser goes. */
    private const JSON_DEPTH = 2048;

    /**
     * @param array<int, int> $sections row counts by offset: runs of frames that a reader can skip as one
     * @param int $end where the last section ends, which is where the footer's frame starts
     * @param list<string> $nullColumns those that hold only nulls; version 2 does not say
     */
    public function __construct(
        public Schema $schema,
        public array $sections,
        public int $end,
        public Metadata $metadata,
        public array $nullColumns = [],
    ) {}

    public static function parse(string $json, int $end, Limits $limits): self
    {
        if (!Headroom::allows((2 * strlen($json)) + Headroom::jsonTreeBytes($json))) {
            throw Fault::outOfMemory();
        }

        /** @var mixed $data */
        $data = json_decode($json, true, self::JSON_DEPTH);
        /** @var array{schema: mixed, sections: mixed, statistics: mixed, metadata: mixed} $data */
        $data = (is_array($data) ? $data : [])
        + ['schema' => null, 'sections' => null, 'statistics' => null, 'metadata' => []];

        if (!is_array($data['schema']) || !is_array($data['sections']) || !is_array($data['metadata'])) {
            throw Fault::damaged('the footer is not JSON with a schema and sections');
        }

        $sections = self::sections($data['sections'], $end);

        if (!is_array($data['statistics']) || ($data['statistics']['rows'] ?? null) !== array_sum($sections)) {
            throw Fault::damaged('the rows of the sections do not add up to those of the file');
        }

        if (count($data['schema']) > $limits->columns) {
            throw Fault::pastLimit('it has ' . count($data['schema']) . ' columns', $limits->columns, 'withMaxColumns');
        }

        try {
            $footer = new self(
                Schema::fromArray(array_map(self::withKnownEnums(...), $data['schema'])),
                $sections,
                $end,
                Metadata::fromArray($data['metadata']),
                self::names($data['statistics']['nullColumns'] ?? []),
            );
        } catch (Exception|TypeException $cause) {
            throw Fault::damaged(
                'the schema or the metadata cannot be read (' . rtrim($cause->getMessage(), '.') . ')',
            );
        }

        foreach ($footer->schema->all() as $column) {
            $depth = self::depth($column->type());

            if ($depth > $limits->depth) {
                throw Fault::pastLimit(
                    "column \"{$column->name()}\" nests {$depth} levels",
                    $limits->depth,
                    'withMaxDepth',
                );
            }
        }

        return $footer;
    }

    public function rows(): int
    {
        return array_sum($this->sections);
    }

    /** @param string $header the file's, which the checksum covers too */
    public function frame(string $header): string
    {
        $sections = [];

        foreach ($this->sections as $offset => $rows) {
            $sections[] = ['offset' => $offset, 'rowCount' => $rows];
        }

        [$before, $after] = $this->fixedMembers();
        $counts = self::members([
            'sections' => $sections,
            'statistics' => [
                'rows' => $this->rows(),
                'byteSize' => $this->end - Layout::HEADER_BYTES,
                'nullColumns' => $this->nullColumns,
            ],
        ]);
        $sealed = Layout::sealed("{{$before},{$counts},{$after}}", $header);

        return Layout::frame(Layout::FOOTER, $sealed . pack('V', strlen($sealed)) . Layout::MAGIC);
    }

    /** @return array{string, string} the JSON that does not depend on the rows: before their sections, and after their statistics */
    public function fixedMembers(): array
    {
        return [
            self::members([
                'version' => Layout::VERSION,
                'writer' => self::WRITER,
                'schema' => $this->schema->normalize(),
            ]),
            self::members(['metadata' => (object) $this->metadata->normalize()]),
        ];
    }

    /** @param array<string, mixed> $members */
    private static function members(array $members): string
    {
        try {
            return Floats::unrounded(static fn(): string => substr(
                json_encode($members, JSON_THROW_ON_ERROR | JSON_PRESERVE_ZERO_FRACTION),
                1,
                -1,
            ));
        } catch (JsonException $cause) {
            throw new InvalidArgumentException(
                "A Floe file keeps column names and metadata as JSON, which cannot hold these: {$cause->getMessage()}.",
                previous: $cause,
            );
        }
    }

    /**
     * @param array<array-key, mixed> $entries
     * @return array<int, int>
     */
    private static function sections(array $entries, int $end): array
    {
        $sections = [];
        $total = 0;

        /** @var mixed $entry */
        foreach ($entries as $entry) {
            /** @var array{offset: mixed, rowCount: mixed} $entry */
            $entry = (is_array($entry) ? $entry : []) + ['offset' => null, 'rowCount' => null];
            $offset = is_int($entry['offset']) ? $entry['offset'] : -1;
            $rows = is_int($entry['rowCount']) ? $entry['rowCount'] : -1;

            if ($offset <= (int) array_key_last($sections) || $offset >= $end) {
                throw Fault::damaged('a section lies outside its place');
            }

            if ($rows < 0 || $rows > (self::MAX_ROWS - $total)) {
                throw Fault::damaged('a section has no believable row count');
            }

            $sections[$offset] = $rows;
            $total += $rows;
        }

        return (array_key_first($sections) ?? $end) === Layout::HEADER_BYTES
            ? $sections
            : throw Fault::damaged('the sections leave out some of the file');
    }

    /** @return list<string> */
    private static function names(mixed $names): array
    {
        return is_array($names) ? array_values(array_filter($names, is_string(...))) : [];
    }

    /** An enum that this application does not have is read as the names of its cases. */
    private static function withKnownEnums(mixed $data): mixed
    {
        if (!is_array($data)) {
            return $data;
        }

        /** @var mixed $class */
        $class = ($data['type'] ?? null) === 'enum' ? $data['class'] ?? null : null;

        if (is_string($data['ref'] ?? null)) {
            return ['type' => self::withKnownEnums($data['type'] ?? null)] + $data;
        }

        return (
            is_string($class) && !enum_exists($class)
                ? ['type' => 'string']
                : array_map(self::withKnownEnums(...), $data)
        );
    }

    private static function depth(Type $type): int
    {
        return 1 + max([0, ...array_map(self::depth(...), Nodes::children($type))]);
    }
}
