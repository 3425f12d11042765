<?php

declare(strict_types=1);

namespace Flow\Tests\Api;

use Flow\ETL\Functions\ScalarFunctionChain;
use PHPUnit\Framework\TestCase;
use ReflectionClass;
use ReflectionFunctionAbstract;

final class PublicApiTest extends TestCase
{
    private const ROOT = __DIR__ . '/../..';
    private const REGENERATE = 'tools/public-api.php > tests/Api/public-api.txt';

    /** These pages are about the library's insides. */
    private const FOR_CONTRIBUTORS = ['architecture.md', 'contributing.md'];

    public function test_no_pinned_symbol_is_gone_or_changed(): void
    {
        self::assertNone(
            self::pinned()->breaksIn(Pin::ofLibrary()),
            "This breaks the public API. Undo it. Only if no user's code can notice, as with a new optional "
            . 'parameter at the end of a function, run: '
            . self::REGENERATE,
        );
    }

    public function test_every_public_symbol_is_pinned(): void
    {
        self::assertNone(
            self::pinned()->additionsIn(Pin::ofLibrary()),
            'These symbols are new. Mark them @internal or, to support them for good, run: ' . self::REGENERATE,
        );
    }

    public function test_no_public_signature_needs_an_internal_name(): void
    {
        $leaks = Leaks::ofLibrary();
        $found = [];

        foreach (Pin::ofLibrary()->lines as $line) {
            foreach ($leaks->inText($line) as $name) {
                $found[] = "{$name} in {$line}";
            }
        }

        self::assertNone($found, 'Use a public type, make this one public, or mark the symbol @internal.');
    }

    public function test_the_manual_and_the_examples_use_only_public_names(): void
    {
        $leaks = Leaks::ofLibrary();
        $found = [];
        $examples = 0;

        foreach ([
            self::ROOT . '/README.md',
            ...glob(self::ROOT . '/docs/*.md'),
            ...glob(self::ROOT . '/examples/*.php'),
        ] as $file) {
            if (in_array(basename($file), self::FOR_CONTRIBUTORS, true)) {
                continue;
            }

            $text = file_get_contents($file);
            $blocks = [];
            preg_match_all(str_ends_with($file, '.md') ? '/^```php\n(.*?)^```/ms' : '/(.+)/s', $text, $blocks);
            $examples += count($blocks[1]);

            foreach (array_merge($leaks->inText($text), ...array_map($leaks->inCode(...), $blocks[1])) as $name) {
                $found[] = basename($file) . " uses {$name}";
            }
        }

        self::assertGreaterThan(0, $examples);
        self::assertNone(array_unique($found), 'Show a public way, or make these names public.');
    }

    public function test_every_function_and_chain_method_has_a_sentence_for_the_reference(): void
    {
        $blank = array_filter(
            [...Library::functions(), ...(new ReflectionClass(ScalarFunctionChain::class))->getMethods()],
            static fn(ReflectionFunctionAbstract $function): bool => (
                !Visibility::isMarked($function)
                && preg_match('~^/\*\*[\s*]*[^\s*@/]~', (string) $function->getDocComment()) !== 1
            ),
        );

        self::assertNone(array_column($blank, 'name'), 'Start their docblocks with a sentence.');
    }

    private static function pinned(): Pin
    {
        return Pin::parse(file_get_contents(Pin::FILE));
    }

    /** @param array<string> $faults */
    private static function assertNone(array $faults, string $advice): void
    {
        self::assertTrue($faults === [], $advice . "\n\n" . implode("\n", $faults) . "\n");
    }
}
