<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Columns;

use Flow\ETL\Adapter\CSV\IO\Cells\CellSample;
use Flow\ETL\Adapter\XML\IO\Records\Element;
use Flow\ETL\Adapter\XML\IO\Records\Entities;
use Flow\ETL\Adapter\XML\IO\Records\Faults;
use Flow\ETL\Adapter\XML\IO\Records\Malformed;
use Flow\ETL\Adapter\XML\IO\Records\Record;
use Flow\ETL\Adapter\XML\IO\Records\Scanner;
use Flow\ETL\IO\Inference\SampleBudget;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Text\Input;
use Flow\Native\Shape;
use Flow\Native\XmlSampler;

/** @internal Spends one sampling budget on a source's first files, and notes what their rows hold. */
final class Sampler
{
    private const MOST_PLACES = 4096;

    /** What the extension gets at a time. */
    private const PIECE_BYTES = 1 << 20;

    public readonly SampleBudget $budget;

    public readonly Place $row;

    /** Whether it has seen every row of the files. */
    public bool $isComplete = true;

    private int $places = 0;

    /** @var array<array-key, list<string>> by column, those that the sample has yet to get */
    private array $texts = [];

    /**
     * @param list<string> $path
     * @param bool $isOpen whether it may pass over the names that are too many
     */
    public function __construct(
        public readonly CellSample $cells,
        private readonly SchemaInference $inference,
        private readonly array $path,
        private readonly bool $isNative,
        private readonly bool $isOpen = false,
    ) {
        $this->budget = new SampleBudget($inference);
        $this->row = new Place();
    }

    /**
     * @param bool $releases whether the text can be had again, so that a stream need not keep it
     * @throws Malformed if the file fails before its first row. Reading comes to a later fault by itself
     */
    public function add(Input $input, bool $releases): void
    {
        // Without a budget for each file, the columns of later ones would never be seen.
        $spent = $this->inference->unionByName ? [$this->budget->rows, $this->budget->bytes] : [0, 0];
        [$entities, $before, $offset] = [new Entities(), $this->budget->rows, 0];

        try {
            while ($offset !== null && $this->budget->hasRoom(...$spent)) {
                $next = $offset > 0 && $this->goesNatively($entities)
                    ? $this->addNatively($input, $offset, $spent)
                    : null;
                $offset = $next ?? $this->addInPhp($input, $offset, $entities, $spent);

                if ($releases && $offset !== null) {
                    $input->release($offset);
                }
            }

            $this->isComplete = $this->isComplete && $offset === null;
        } catch (Malformed $malformed) {
            if ($this->budget->rows === $before || $this->places > self::MOST_PLACES && !$this->isOpen) {
                throw $malformed;
            }
        }

        $this->budget->filesWithRows += $this->budget->rows > $before ? 1 : 0;
    }

    private function goesNatively(Entities $entities): bool
    {
        return (
            $this->isNative
            && count($this->path) > 1
            && !$entities->areDeclared()
            && $this->cells->nativeSampling() !== null
        );
    }

    /**
     * @param array{int, int} $spent
     * @return ?int where the rows end that it has taken; null at the end of the file
     */
    private function addInPhp(Input $input, int $start, Entities $entities, array $spent): ?int
    {
        foreach ((new Scanner($this->path, $entities))->records($input, $start) as $records) {
            $end = $start;

            foreach ($records as $record) {
                if (!$this->budget->hasRoom(...$spent)) {
                    break;
                }

                if (mb_check_encoding($record->text, 'UTF-8')) {
                    $this->addElement($this->row, $record->element, $record);
                }

                $this->budget->rows++;
                $this->budget->bytes += strlen($record->text);
                $end = $record->offset + strlen($record->text);
            }

            foreach ($this->texts as $column => $texts) {
                $this->cells->add((string) $column, $texts);
            }

            $this->texts = [];

            if (count($this->path) < 2) {
                return null;
            }

            if (($end - $start) > self::PIECE_BYTES || $start === 0 || !$this->budget->hasRoom(...$spent)) {
                return $end;
            }
        }

        return null;
    }

    /** @param array{int, int} $spent */
    private function addNatively(Input $input, int $offset, array $spent): ?int
    {
        [$rows, $bytes] = [$this->budget->rows - $spent[0], $this->budget->bytes - $spent[1]];
        /** @var !Shape::XmlSampleRequest $request */
        $request = [
            'path' => $this->path,
            'rows' => max($this->inference->sampleSize - $rows, 0),
            'bytes' => max($this->inference->sampleBytes - $bytes, 0),
            'deepest' => Place::DEEPEST,
            ...($this->cells->nativeSampling() ?? []),
        ];
        $found = XmlSampler::sample(
            json_encode($request, JSON_THROW_ON_ERROR),
            $input->read(self::PIECE_BYTES, $offset),
        );

        if ($found === null) {
            return null;
        }

        /** @var array{int, int, int, array<int, mixed>} $sample */
        $sample = json_decode($found, true, flags: JSON_THROW_ON_ERROR);
        $this->addCounted($this->row, $sample[3]);
        $this->budget->rows += $sample[0];
        $this->budget->bytes += $sample[1];

        return $offset + $sample[2];
    }

    private function addElement(Place $place, Element $element, Record $record): void
    {
        [$hasText, $seen] = [$element->hasText(), []];
        $place->hasText = $place->hasText || $hasText;
        $place->isMixed =
            $place->isMixed
            || $element->children !== [] && $place->depth > 0 && ($hasText || $place->depth >= Place::DEEPEST);

        if ($hasText && !$place->isMixed) {
            $this->texts[$place->column()][] = self::text($element, $record);
        }

        foreach ($place->isMixed
            ? $element->attributes()
            : [...$element->attributes(), ...$element->children] as $member) {
            $field = $place->fields[$member->name] ?? $this->field($place, $member->name, $member->isAttribute);
            $field->repeats = $field->repeats || isset($seen[$member->name]);
            $seen[$member->name] = true;
            $this->addElement($field, $member, $record);
        }
    }

    /** @param array<int, mixed> $counted as the extension gives it */
    private function addCounted(Place $place, array $counted): void
    {
        /** @var array{string, bool, bool, bool, bool, list<string>, list<int>, list<array{0: string, 1: bool}>} $counted */
        [, , $repeats, $isMixed, $hasText, $texts, $counts, $fields] = $counted;
        $place->repeats = $place->repeats || $repeats;
        $place->isMixed = $place->isMixed || $isMixed;
        $place->hasText = $place->hasText || $hasText;

        if ($texts !== [] && !$place->isMixed) {
            $this->cells->add($place->column(), $texts, $counts);
        }

        foreach ($fields as $field) {
            if ($field[1] || !$place->isMixed) {
                $this->addCounted($place->fields[$field[0]] ?? $this->field($place, $field[0], $field[1]), $field);
            }
        }
    }

    private function field(Place $parent, string $name, bool $isAttribute): Place
    {
        return ++$this->places > self::MOST_PLACES
            ? throw new Malformed(Faults::tooWide(self::MOST_PLACES), 0)
            : ($parent->fields[$name] = new Place(
                Place::pathOf($parent->path, $name),
                $isAttribute,
                $parent->depth + 1,
            ));
    }

    /** A text with a bad reference tells nothing. */
    private static function text(Element $element, Record $record): string
    {
        try {
            return $element->text($record) ?? '';
        } catch (Malformed) {
            return '';
        }
    }
}
