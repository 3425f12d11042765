<?php

declare(strict_types=1);

namespace Flow\Tests\Install;

use Flow\Tests\Support\Php;

/** The suite's promise of no deprecations rests on this check. */
final class DeprecationsTest extends InstallTestCase
{
    public function test_ours_fail_the_process_even_if_silenced_and_those_of_the_system_do_not(): void
    {
        $code = '<?php try { @strlen(null); } catch (Throwable) {}';
        $command = Php::command(false, [
            'auto_prepend_file' => self::ROOT . '/tests/Support/watch-deprecations.php',
            'include_path' => $this->path('system'),
        ]);

        self::assertSame('', $this->succeed([...$command, $this->file('system/library.php', $code)]));
        self::assertStringMatchesFormat("\nDeprecated: strlen()%s/ours.php on line 1\nstatus 1\n", $this->succeed([
            'sh',
            '-c',
            '"$@"; echo status $?',
            'sh',
            ...$command,
            $this->file('ours.php', $code),
        ]));
    }
}
