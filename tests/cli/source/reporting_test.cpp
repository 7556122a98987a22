// What a user is told: lines, faults, refusals and limits.
#include "tests/cli/source/source_fixture.h"

namespace cubesim {
namespace {

TEST_F(SourceSlow, TimeIsPutOnItsLineEverywhere) {
  write_kernel("Abs(ub, ub, 128);\nfor (int i = 0; i < 10; ++i) Exp(ub, ub, 64 * 1024);  // <script>&");
  EXPECT_THAT(output_of(std::string(kRunKernel) + " --json r.json --html r.html --trace t.json | tr '\\n' ' '"),
              HasSubstr("AIV V's time is k.asc:11"));
  const nlohmann::json lines = nlohmann::json::parse(folder.read("r.json"))["lines"];
  const auto vector =
      std::ranges::find_if(lines, [](const auto& cost) { return cost["line"] == 11 && cost["pipe"] == "V"; });
  ASSERT_NE(vector, lines.end());
  EXPECT_NEAR((*vector)["time_us"], 10 * (512 * 4 + 1 + 26) / 1800.0, 0.01);
  EXPECT_THAT(folder.read("t.json"), HasSubstr(R"("code":"k.asc:11")"));
  EXPECT_THAT(folder.read("r.html"), HasSubstr("64 * 1024);  // &#60;script&#62;&#38;</code>"));
}

TEST_F(SourceSlow, ARaceIsAWarningWithBothLinesAndADeadlockIsAFault) {
  write_kernel("DataCopy(ub, x, 128);\n#if WAITS\nWaitFlag<HardEvent::MTE2_V>(EVENT_ID1);\n#endif\nAbs(ub, ub, 128);");
  EXPECT_THAT(result_of(kKernel)["warnings"].dump(),
              AllOf(HasSubstr("k.asc:14: race: Abs"), HasSubstr("Put SetFlag<HardEvent::MTE2_V>(0) after line 10"),
                    HasSubstr("An #if takes WAITS as 0")));
  EXPECT_THAT(fault_of(std::string(kRunKernel) + " -D WAITS"), HasSubstr("k.asc:12: deadlock: nobody sets the flag"));
}

TEST_F(SourceSlow, QueuesRaiseNoWarningUntilASlotLeaks) {
  EXPECT_THAT(result_of("add.yaml --allow-source")["warnings"].dump(), Not(HasSubstr("add_kernel.cpp")));
  EXPECT_THAT(fault_of("sed -i '/xs.FreeTensor/d' add_kernel.cpp && cubesim run add.yaml --allow-source"),
              AllOf(HasSubstr("add_kernel.cpp:31: deadlock"), HasSubstr("FreeTensor")));
  EXPECT_THAT(fault_of("cubesim run add.yaml --allow-source --set source.arguments.3.length=32"),
              HasSubstr("add_kernel.cpp:31: leak"));
}

TEST_F(SourceSlow, AWrongKernelOrProgramIsNamedWithItsLine) {
  write_kernel(R"(DataCopy(ub, x, 16);
    switch (*first) {
      case 'o': case 'w': DataCopy(ub, x[512 * 1024 - (*first == 'w' ? 16 : 0)], 4096); break;
      case 'u': DataCopy(ub[96 * 1024], x, 16); break;
      case 's': SyncAll(); break;
      case 'c': *(volatile int*)nullptr = 0; break;
      case 'h': for (;;) {}
      case 'i': for (;;) PipeBarrier<PIPE_V>();
      case 'm': for (;;) memset(malloc(1 << 20), 1, 1 << 20);
      case 'p': while (x.GetValue(1) == 0) {}
      case 'q': do DataCopy(ub, y, 16); while (ub.GetValue(0) == 0);
    })",
               "*(char*)a = *argv[1]; LAUNCH(49); aclrtMemcpy(b, 1, a, 1, ACL_MEMCPY_DEVICE_TO_HOST); *(volatile "
               "int*)nullptr = 0;");
  const auto with = [](const char* letter) { return fmt::format("{} --set source.args={}", kRunKernel, letter); };
  EXPECT_THAT(output_of(with("n")), HasSubstr("Task duration"));
  EXPECT_THAT(fault_of(with("o")), HasSubstr("k.asc:12: out of bounds: this reads bytes 1048576 to 1056767 of first"));
  EXPECT_THAT(output_of(with("w") + " 2>&1"), HasSubstr("warning: k.asc:12: out of bounds"));
  EXPECT_THAT(fault_of(with("u")), HasSubstr("k.asc:13: out of bounds"));
  EXPECT_THAT(fault_of(with("s")), HasSubstr("k.asc:14: deadlock: this waits for all 49 blocks, but only 48"));
  EXPECT_THAT(refusal_of(with("c")), HasSubstr("k.asc:10: the program crashed after this call: segmentation fault"));
  EXPECT_THAT(refusal_of("CUBESIM_MAX_SOURCE_SECONDS=2 " + with("h")), HasSubstr("k.asc:10: the program did not end"));
  EXPECT_THAT(refusal_of("CUBESIM_MAX_SOURCE_CALLS=1000 " + with("i")),
              AllOf(HasSubstr("k.asc:17"), HasSubstr("CUBESIM_MAX_SOURCE_CALLS")));
  EXPECT_THAT(refusal_of("CUBESIM_MAX_SOURCE_MIB=400 " + with("m")), HasSubstr("took too much memory"));
  EXPECT_THAT(refusal_of(with("p")), HasSubstr("k.asc:19: polling GM for another core's write is not modelled"));
  EXPECT_THAT(refusal_of(with("q")), HasSubstr("k.asc:20: polling GM"));
}

TEST_F(SourceSlow, WhatDoesNotCompileIsRefusedOnItsLine) {
  for (const auto& [body, message] : {std::pair{"int n = 1 +;", "k.asc:10: the compiler says: expected"},
                                      {"AscendC::SoftMax(ub, ub);", "k.asc:10: SoftMax is not modelled"},
                                      {"\nx.SetGlobalBuffer(first, {}, {});", "k.asc:11: "},
                                      {"#include \"mine.h\"", "source.include"}}) {
    write_kernel(body);
    EXPECT_THAT(refusal_of(kRunKernel), HasSubstr(message));
  }
  EXPECT_THAT(refusal_of("cubesim run k.asc"), HasSubstr("--chip"));
  EXPECT_THAT(refusal_of("CUBESIM_CXX=absent cubesim run k.asc --chip 910B2"),
              HasSubstr("cannot run the compiler 'absent'"));
  EXPECT_THAT(refusal_of("cubesim run add_kernel.cpp --chip 910B2"),
              HasSubstr("entry: add, blocks: 8, arguments: [{shape"));
  EXPECT_THAT(refusal_of("cubesim run add.yaml --allow-source --set source.entry=ad"), HasSubstr("Did you mean add?"));
  EXPECT_THAT(refusal_of("sed -i 's/tile:/tiles:/; s/{length/{struct: AddTiling, length/' add.yaml && cubesim run "
                         "add.yaml --allow-source"),
              AllOf(HasSubstr("add.yaml:11"), HasSubstr("tiles")));
}

TEST_F(SourceSlow, AScenarioRunsNoProgramUnlessAllowed) {
  folder.write("steps.yaml", "chip: 910B2\nsteps:\n- source: {file: add_kernel.cpp}\n");
  folder.write("spy", "#!/bin/sh\ntouch " + folder.path("compiled") + "\n");
  for (const std::string file : {"add.yaml", "steps.yaml"}) {
    for (const std::string command : {"run", "compare", "expand", "validate", "tune", "sweep --vary chip=910B1,910B2"})
      EXPECT_THAT(refusal_of(fmt::format("chmod +x spy; CUBESIM_CXX=$PWD/spy cubesim {} {}", command, file)),
                  HasSubstr("--allow-source"))
          << command;
  }
  EXPECT_THAT(folder.names(), Not(testing::Contains("compiled")));
}

TEST_F(SourceSlow, UsersTextReachesTheCompilerAsTextAndTheProgramWritesElsewhere) {
  write_kernel("DataCopy(ub, x, 16 * (sizeof(TEXT) - 1));  // 中文", R"(fclose(fopen("left", "w")); LAUNCH(1);)");
  const std::string name = R"('a "b" $(touch ran); -o.asc')";
  EXPECT_EQ(output_of("sed 's/$/\\r/' k.asc | iconv -t UTF-16 > " + name), "");
  const nlohmann::json result = result_of(name + R"( --chip 910B2 -D 'TEXT="`touch ran`"' -D UNUSED)");
  EXPECT_EQ(result["summary"]["gm_to_ub_bytes"], 32 * 11);
  EXPECT_EQ(result["lines"][0]["file"], name.substr(1, name.size() - 2));
  EXPECT_THAT(result["warnings"].dump(), HasSubstr("UNUSED has no effect"));
  EXPECT_THAT(folder.names(), Not(testing::Contains(testing::AnyOf("ran", "left"))));
}

TEST_F(SourceSlow, AProgramIsCompiledAgainOnlyWhenItsTextChanges) {
  folder.write("counting", "#!/bin/sh\ncase \"$*\" in *runtime.a*) printf x >> " + folder.path("links") +
                               ";; esac\nexec g++ \"$@\"\n");
  const auto bytes_with = [&](const std::string& change, const char* chip) {
    const std::string command = fmt::format(
        "{}; chmod +x counting; CUBESIM_CXX=$PWD/counting cubesim run k.asc --json - --chip {}", change, chip);
    return nlohmann::json::parse(output_of(command))["summary"]["gm_to_ub_bytes"];
  };
  write_kernel("#include \"count.h\"\nDataCopy(ub, x, kCount);");
  EXPECT_EQ(bytes_with("echo 'int kCount = 16;' > count.h", "910B2"), 32);
  EXPECT_EQ(bytes_with("touch count.h", "910B4"), 32);
  EXPECT_EQ(folder.read("links"), "x");
  EXPECT_EQ(bytes_with("echo 'int kCount = 32;' > count.h", "910B2"), 64);
  EXPECT_EQ(folder.read("links"), "xx");
}

TEST_F(SourceSlow, TuneSearchesDefinesAndWritesAWinnerThatRuns) {
  EXPECT_THAT(
      output_of(
          "cubesim tune add.yaml --allow-source -D BUFFERS=1 --vary source.defines.BUFFERS=1,2,64 --out best.yaml"),
      HasSubstr("BUFFERS: 2"));
  EXPECT_LT(time_of("best.yaml --allow-source"), 0.8 * time_of("add.yaml --allow-source -D BUFFERS=1"));
}

}  // namespace
}  // namespace cubesim
